"""The fields that a column can be read as."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ladder.systems.base import System

IGNORE = "ignore"

OF_THE_GAME = {
    "played_at": gettext_noop("Date"),
    "time": gettext_noop("Time of day"),
    "year": gettext_noop("Year"),
    "month": gettext_noop("Month"),
    "day": gettext_noop("Day"),
    "started_at": gettext_noop("Start of the game"),
    "result": gettext_noop("Result"),
    "first": gettext_noop("Who moved first"),
    "neutral": gettext_noop("Neutral ground"),
    "gammon": gettext_noop("Gammon"),
    "rated": gettext_noop("Rated"),
    "unrated": gettext_noop("Unrated, or why"),
    "forfeit": gettext_noop("Forfeit"),
    "remark": gettext_noop("Remark, such as “walkover”"),
    "k": gettext_noop("K"),
    "tournament": gettext_noop("Tournament"),
    "tournament_k": gettext_noop("Tournament’s K"),
    "round": gettext_noop("Round"),
    "external_id": gettext_noop("The game’s own id"),
}
OF_TWO_SIDES = {
    "player1": gettext_noop("Player on side 1"),
    "player2": gettext_noop("Player on side 2"),
    "winner": gettext_noop("Winner"),
    "loser": gettext_noop("Loser"),
    "opponent": gettext_noop("Opponent"),
    "score1": gettext_noop("Side 1’s score"),
    "score2": gettext_noop("Side 2’s score"),
    "winner_score": gettext_noop("Winner’s score"),
    "loser_score": gettext_noop("Loser’s score"),
    "sets": gettext_noop("A set, such as 6–3"),
    "sets1": gettext_noop("Side 1’s score in a set"),
    "sets2": gettext_noop("Side 2’s score in a set"),
    "draw": gettext_noop("Drawn"),
    "colour": gettext_noop("Player’s colour"),
    "character1": gettext_noop("Side 1’s character"),
    "character2": gettext_noop("Side 2’s character"),
    "ai1": gettext_noop("Side 1 is an AI"),
    "ai2": gettext_noop("Side 2 is an AI"),
    "brilliancy1": gettext_noop("Side 1’s brilliancy"),
    "brilliancy2": gettext_noop("Side 2’s brilliancy"),
    "side": gettext_noop("Player’s side"),
    "place": gettext_noop("Player’s place"),
}
OF_A_SEAT = {
    "game": gettext_noop("Game number"),
    "player": gettext_noop("Player"),
    "character": gettext_noop("Character"),
    "ai": gettext_noop("Is an AI"),
    "score": gettext_noop("Score"),
    "brilliancy": gettext_noop("Brilliancy"),
    "role": gettext_noop("Role"),
    "killed_by_maniac": gettext_noop("Killed by the maniac"),
    "fate": gettext_noop("Fate"),
    "population": gettext_noop("Population"),
    "joined_at": gettext_noop("Time of sign-up"),
    "handover": gettext_noop("Handover: the other player"),
    "handover_character": gettext_noop("Handover: their character"),
    "handover_turn": gettext_noop("Handover: the turn"),
}
OF_A_PLAYER = {
    "rating": gettext_noop("Starting rating"),
    "deviation": gettext_noop("Starting deviation"),
    "games": gettext_noop("Earlier games"),
    "alias": gettext_noop("Alias"),
}
# What a ladder's games must be able to hold, for a field to make sense there.
NEEDS = {
    **{name: name for name in ("first", "gammon", "score", "role", "killed_by_maniac", "fate")},
    **{name: name for name in ("population", "joined_at", "started_at")},
    **dict.fromkeys(("brilliancy", "brilliancy1", "brilliancy2"), "brilliancy"),
    **dict.fromkeys(("handover", "handover_character", "handover_turn"), "handover_turn"),
    "neutral": "first",
}
# The pairs that can name a game's two sides. The first that a table has is used.
SIDE_FIELDS = [
    ("player1", "player2"),
    ("player", "opponent"),
    ("winner", "loser"),
    ("winner", "opponent"),
]
# Fields that may take several columns. So may those named for a role or a fate.
REPEATABLE = {
    *("player1", "player2", "winner", "loser", "opponent", "sets", "sets1", "sets2", "alias"),
    *("player", "character", "role", "killed_by_maniac", "fate", "population", "remark"),
}


def parts_of(system: System) -> dict[str, str]:
    """The roles or fates that set a game's players apart. Without any, a game has two sides."""
    return system.roles or system.fates


def field_groups(system: System) -> dict[str, dict[str, str]]:
    """The fields that this system has a use for, with their labels, under headings."""
    groups = {
        _("The game"): OF_THE_GAME,
        _("A row for each game"): parts_of(system) or OF_TWO_SIDES,
        _("A row for each player in a game"): OF_A_SEAT,
        _("A list of players"): OF_A_PLAYER,
    }
    return {
        title: {
            name: _(label)
            for name, label in fields.items()
            if name not in NEEDS or NEEDS[name] in system.fields
        }
        for title, fields in groups.items()
    }


def fields_for(system: System) -> dict[str, str]:
    return {name: label for group in field_groups(system).values() for name, label in group.items()}
