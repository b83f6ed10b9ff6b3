"""What a chat channel is told, in plain text. Each transport makes it safe for its own service."""
