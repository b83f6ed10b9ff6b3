"""Django's SQLite backend, with writers that queue and checkpoints that never meet a write."""
