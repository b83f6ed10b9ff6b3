from players.models.account import Account, MemberRequest
from players.models.club import Club, Logo
from players.models.personal_link import PersonalLink
from players.models.player import ErasedName, FormerSlug, Name, PastName, Player

__all__ = [
    "Account",
    "Club",
    "ErasedName",
    "FormerSlug",
    "Logo",
    "MemberRequest",
    "Name",
    "PastName",
    "PersonalLink",
    "Player",
]
