"""Knockout brackets. Each is a function of its seeding and its results."""
