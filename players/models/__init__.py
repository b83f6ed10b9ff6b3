from players.models.account import Account, MemberRequest
from players.models.club import Club
from players.models.player import ErasedName, FormerSlug, Name, PastName, Player

__all__ = [
    "Account",
    "Club",
    "ErasedName",
    "FormerSlug",
    "MemberRequest",
    "Name",
    "PastName",
    "Player",
]
