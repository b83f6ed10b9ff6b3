"""A ladder's records: those that one game sets (`feats`), and time at number one (`reigns`)."""
