"""What knows nothing of games."""
