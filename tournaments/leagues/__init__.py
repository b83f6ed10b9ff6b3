"""Events that are played in parts: divisions, groups, and a closing knockout."""
