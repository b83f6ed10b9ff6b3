"""Every write to a ladder, with its rules and the events that it logs.

Each owns its transaction, and leaves the ratings current or marked stale. Whether the actor may do
it is for the caller to ask `ladder.access`.
"""
