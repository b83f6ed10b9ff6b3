"""What a single cell says."""
