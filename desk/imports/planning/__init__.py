"""What an import would add or change. Nothing here writes."""
