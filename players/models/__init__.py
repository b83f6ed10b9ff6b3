from players.models.account import Account
from players.models.club import Club
from players.models.player import FormerSlug, Name, Player

__all__ = ["Account", "Club", "FormerSlug", "Name", "Player"]
