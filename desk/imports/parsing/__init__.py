"""From a table's rows to drafts of games, by the table's shape."""
