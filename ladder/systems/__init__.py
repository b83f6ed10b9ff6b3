"""The rating systems: values in, values out, and no Django. `base.System` is the interface."""
