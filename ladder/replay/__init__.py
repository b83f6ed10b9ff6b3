"""Ratings as a function of the record. How they are packed is private: read `ladder.ratings`.

A formula rates a scope's games, `filing` sorts the outcome into `histories` by player, and
`storage` keeps those. `engine` joins the steps, and `scheduling` decides who runs it.
"""
