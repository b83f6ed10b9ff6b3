"""Speaking to Discord over plain HTTP. Its slash commands are a door, in `laureate.discord`."""
