"""Games as the log remembers them, read with today's players, and how two of them differ."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from core.dates import written
from core.words import gettext_noop, uncapitalised
from ladder.events.base import Difference, plain
from ladder.kinds import TIMES
from ladder.kinds.base import Kind
from ladder.kinds.drafts import GAME_COLUMNS, SEAT_COLUMNS, GameDraft, SeatDraft
from ladder.kinds.fields import Field
from ladder.models import BaseTournament, Game, Seat
from players.models import Name, Player

OF_EVERY_GAME = (
    Field("played_at", gettext_noop("Played at")),
    Field("k", gettext_noop("K")),
    Field(
        "unrated",
        gettext_noop("Rated"),
        choices={"": gettext_noop("yes"), **dict(Game.Unrated.choices)},
    ),
    Field("tournament_id", gettext_noop("Tournament")),
    Field("round", gettext_noop("Round")),
    Field("external_id", gettext_noop("Own id")),
)
PLAYED_AS, SIDE = Field("name_id", gettext_noop("Played as")), Field("side", gettext_noop("Side"))


def logged_form(draft: GameDraft) -> dict[str, Any]:
    """A game as the log keeps it: JSON, with ids and no names."""

    def values(source: GameDraft | SeatDraft, names: tuple[str, ...]) -> dict[str, Any]:
        pairs = ((name, getattr(source, name)) for name in names)
        return {name: v.isoformat() if isinstance(v, datetime) else v for name, v in pairs}

    return values(draft, GAME_COLUMNS) | {
        "seats": [values(seat, SEAT_COLUMNS) for seat in draft.seats]
    }


def _values(logged: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """A field that is newer than the entry keeps its default."""
    pairs = ((name, logged[name]) for name in names if name in logged)
    return {name: datetime.fromisoformat(v) if v and name in TIMES else v for name, v in pairs}


def recalled(logged: dict[str, Any]) -> GameDraft:
    """The logged game, with each seat where merges and moved names have taken it since."""
    seats = [SeatDraft(**_values(seat, SEAT_COLUMNS)) for seat in logged["seats"]]
    draft = GameDraft(seats=seats, **_values(logged, GAME_COLUMNS))
    ids = [pk for seat in draft.seats for pk in (seat.name_id, seat.handover_name_id) if pk]
    names = Name.objects.select_related("player").in_bulk(ids)
    for seat in draft.seats:
        if name := _successor(names.get(seat.name_id), seat.player_id):
            seat.player_id, seat.name_id = name.player_id, name.pk
            seat.label = Seat(name=name, player=name.player).as_draft().label
            seat.owner = str(name.player)
        else:
            seat.label = _("a removed player")
        if seat.handover_name_id:
            if handover := _successor(names.get(seat.handover_name_id)):
                seat.handover_name_id = handover.pk
            else:
                seat.handover_name_id = seat.handover_turn = None
    return draft


def _successor(name: Name | None, player_id: int = 0) -> Name | None:
    player = name.player if name else Player.objects.filter(pk=player_id).first()
    if player is None or (name and not player.merged_into_id):
        return name
    heir = player.survivor
    return (name and heir.names.filter(key=name.key).first()) or heir.main_name


def game_differences(kind: Kind, before: GameDraft, after: GameDraft) -> Iterator[Difference]:
    old, new = ({seat.player_id: seat for seat in game.seats} for game in (before, after))
    if (headlines := (kind.headline(before), kind.headline(after)))[0] != headlines[1]:
        yield Difference(_("Result"), *headlines)
    else:
        yield from _changed(before, after, [kind.outcome_field])

    left, came = (
        [one[pk] for pk in one if pk not in other] for one, other in ((old, new), (new, old))
    )
    labels = _with_players([*left, *came])
    if labels:
        line_ups = (
            ", ".join(labels.get(seat.player_id, seat.label) for seat in game.seats)
            for game in (before, after)
        )
        yield Difference(_("Players"), *line_ups)
    yield from _changed(before, after, kind.game_fields + OF_EVERY_GAME)

    replaced = {seat.player_id: earlier for seat, earlier in zip(came, left, strict=False)}
    sides_are_told = kind.part or (kind.two_player and headlines[0] != headlines[1])
    facts = [*([] if sides_are_told else [SIDE]), *kind.seat_fields]
    for pk, seat in new.items():
        earlier = old.get(pk) or replaced.get(pk) or SeatDraft(pk, seat.name_id)
        for label, *values in _changed(earlier, seat, [PLAYED_AS, *facts] if pk in old else facts):
            yield Difference(f"{labels.get(pk, seat.label)}: {uncapitalised(label)}", *values)
    if not labels and list(old) != list(new) and old == new:
        orders = (", ".join(seat.label for seat in game.seats) for game in (before, after))
        yield Difference(_("Order of the players"), *orders)


def _with_players(seats: list[SeatDraft]) -> dict[int, str]:
    """Labels by player id. A character alone does not say whose it is."""
    names = Name.objects.select_related("player").in_bulk([seat.name_id for seat in seats])
    return {
        seat.player_id: _name_in_words(names[seat.name_id]) if seat.name_id in names else seat.label
        for seat in seats
    }


def _name_in_words(name: Name) -> str:
    return str(name.player) if name.kind == Name.Kind.MAIN else f"{name} ({name.player})"


def _changed(before: object, after: object, declared: Iterable[Field]) -> Iterator[Difference]:
    for field in declared:
        values = getattr(before, field.name), getattr(after, field.name)
        if values[0] != values[1]:
            words = [_in_words(field, value) for value in values]
            if words[0] == words[1]:
                words = [_exactly(field, value) for value in values]
            yield Difference(_(field.label), *words)


def _exactly(field: Field, value: Any) -> str:
    """For values that differ, but read the same."""
    if isinstance(value, datetime):
        return timezone.localtime(value).isoformat(" ")
    if field.name.endswith("name_id"):
        return _name_in_words(Name.objects.get(pk=value))
    if field.name == "tournament_id" and (cup := BaseTournament.objects.filter(pk=value).first()):
        return f"{cup} ({written(cup.starts_on)})"
    return _in_words(field, value) if field.name == "tournament_id" else str(value)


def _in_words(field: Field, value: Any) -> str:
    if field.choices:
        return _(str(field.choices[value])) if value in field.choices else plain(None)
    if field.name == "tournament_id" and value:
        return str(BaseTournament.objects.filter(pk=value).first() or _("a removed tournament"))
    return (
        str(Name.objects.get(pk=value))
        if field.name.endswith("name_id") and value
        else plain(value)
    )
