"""One function for each write to a ladder, shared by pages, the API, commands and tasks.

Each owns its transaction, logs a `Change` and leaves the ratings current or marked stale. Whether
the actor may do it is for the caller to ask `ladder.access`.
"""
