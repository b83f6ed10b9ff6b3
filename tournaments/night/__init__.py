"""A club night: a tournament of one evening, whose games are made as players come free."""
