"""Who meets whom next. Values go in and values come out, with no database."""
