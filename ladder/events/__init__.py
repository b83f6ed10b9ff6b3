"""What every event is, and how the log is written and read.

Each event's class stands beside the action that logs it, because its undo calls that action.
"""
