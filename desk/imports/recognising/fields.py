"""The fields that a column can be read as."""

from collections.abc import Iterable

from django.utils.translation import gettext as _, gettext_noop

from ladder.kinds.base import Kind
from ladder.kinds.fields import Field
from ladder.kinds.matches import SETS
from ladder.kinds.two_sides import SCORE

IGNORE = "ignore"

OF_THE_GAME = {
    "played_at": gettext_noop("Date"),
    "time": gettext_noop("Time of day"),
    "year": gettext_noop("Year"),
    "month": gettext_noop("Month"),
    "day": gettext_noop("Day"),
    "result": gettext_noop("Result"),
    "rated": gettext_noop("Rated"),
    "unrated": gettext_noop("Unrated, or why"),
    "forfeit": gettext_noop("Forfeit"),
    "remark": gettext_noop("Remark, such as “walkover”"),
    "ending": gettext_noop("How it ended, such as “checkmate”"),
    "k": gettext_noop("K"),
    "tournament": gettext_noop("Tournament"),
    "tournament_k": gettext_noop("Tournament’s K"),
    "tournament_starts_on": gettext_noop("Tournament’s first day"),
    "tournament_setup": gettext_noop("Tournament’s set-up, as exported"),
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
    "colour1": gettext_noop("Side 1’s colour"),
    "colour2": gettext_noop("Side 2’s colour"),
    "character1": gettext_noop("Side 1’s character"),
    "character2": gettext_noop("Side 2’s character"),
    "ai1": gettext_noop("Side 1 is an AI"),
    "ai2": gettext_noop("Side 2 is an AI"),
    "side": gettext_noop("Player’s side"),
    "place": gettext_noop("Player’s place"),
}
OF_A_SEAT = {
    "game": gettext_noop("Game number"),
    "player": gettext_noop("Player"),
    "character": gettext_noop("Character"),
    "ai": gettext_noop("Is an AI"),
}
OF_A_PLAYER = {
    "rating": gettext_noop("Starting rating"),
    "deviation": gettext_noop("Starting deviation"),
    "games": gettext_noop("Earlier games"),
    "alias": gettext_noop("Alias"),
}
# The pairs that can name a game's two sides. The first that a table has is used.
SIDE_FIELDS = [
    ("player1", "player2"),
    ("player", "opponent"),
    ("winner", "loser"),
    ("winner", "opponent"),
]
# Any of these can say who won.
OUTCOME_FIELDS = {"result", "winner", "loser", "score", "score2", "sets", "sets2", "place"}
# Fields that may take several columns. So may all that are about a line-up's seats.
REPEATABLE = {
    *("player1", "player2", "winner", "loser", "opponent", "sets", "sets1", "sets2", "alias"),
    *("player", "character", "remark", "ending"),
}
# Columns that lead to one of a kind's fields in a roundabout way.
FURTHER = {
    "first": {"neutral": gettext_noop("Neutral ground")},
    "place": {"finisher": gettext_noop("Players in finishing order, a column each")},
    "handover_name_id": {
        "handover": gettext_noop("Handover: the other player"),
        "handover_character": gettext_noop("Handover: their character"),
    },
}


def _declared(kind: Kind, declared: Iterable[Field]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for field in declared:
        if field.name in kind.fields:
            labels |= {} if field.name.endswith("_id") else {field.name: field.label}
            labels |= FURTHER.get(field.name, {})
    return labels


def of_the_game(kind: Kind) -> dict[str, str]:
    declared = (field for field in kind.game_fields if field is not SETS)  # Among `OF_TWO_SIDES`.
    return OF_THE_GAME | _declared(kind, declared)


def side_details(kind: Kind) -> list[Field]:
    """The seat's fields that a row of two sides has a numbered column for, the score aside."""
    return [field for field in kind.typed(kind.seat_fields) if field != SCORE]


def _untranslated_groups(kind: Kind) -> dict[str, dict[str, str]]:
    of_side = _("Side %(side)d: %(field)s")
    numbered = {
        f"{field.name}{side}": of_side % {"side": side, "field": _(field.label)}
        for field in side_details(kind)
        for side in (1, 2)
    }
    return {
        _("The game"): of_the_game(kind),
        _("A row for each game"): kind.parts or OF_TWO_SIDES | numbered,
        _("A row for each player in a game"): OF_A_SEAT | _declared(kind, kind.seat_fields),
        _("A list of players"): OF_A_PLAYER,
    }


def field_names(kind: Kind) -> set[str]:
    """The fields that this kind has a use for."""
    return {name for group in _untranslated_groups(kind).values() for name in group}


def field_groups(kind: Kind) -> dict[str, dict[str, str]]:
    """Those fields with their labels, under headings."""
    return {
        title: {name: _(label) for name, label in fields.items()}
        for title, fields in _untranslated_groups(kind).items()
    }


def fields_for(kind: Kind) -> dict[str, str]:
    return {name: label for group in field_groups(kind).values() for name, label in group.items()}
