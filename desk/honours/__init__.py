"""Honours and records, which follow from the record and are never typed.

A worker stores them (`refreshing`), some seconds behind the log and the replays. A reader sees
what has changed since (`staleness`) and works that part out for itself, unless it is a lot.
"""
