"""The outbox that follows the log, and a small class for each way out."""
