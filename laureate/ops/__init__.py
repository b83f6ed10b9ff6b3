"""The process: starting, watching and backing up a site."""
