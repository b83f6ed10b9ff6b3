"""Which tournament each of a file's games and byes belongs to."""
