"""A module for each resource: what it takes, what it shows, and its endpoints."""
