"""Exact copies of the database, each in its own database's format."""
