"""Discord's slash commands and buttons: a door, like the pages and the API."""
