"""How well a ladder's ratings predict its games, and which settings would predict them better."""
