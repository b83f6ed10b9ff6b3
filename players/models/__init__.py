from players.models.account import Account, Petition
from players.models.club import Club
from players.models.player import ErasedName, FormerSlug, Name, PastName, Player

__all__ = ["Account", "Club", "ErasedName", "FormerSlug", "Name", "PastName", "Petition", "Player"]
