"""Ratings as a function of the record.

`reading` turns games into a table, a rating system rates it, `histories` files the outcome by
player, and `storage` keeps that. `engine` joins those steps, and `scheduling` decides who runs it.
"""
