"""The arithmetic: values in, values out, and no Django. `base.Formula` is the interface."""
