"""The API at /api/v1/. docs/api.md is its guide."""
