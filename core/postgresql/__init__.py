"""Django's PostgreSQL backend, with statements that the server keeps, and binary results."""
