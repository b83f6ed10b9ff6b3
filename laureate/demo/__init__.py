"""A made-up club, the same every time, whose history ends today."""
