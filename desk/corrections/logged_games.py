"""Games as the log remembers them, read with today's players, and how two of them differ."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import formats, timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ladder.models import Event, Game, Ladder, Seat
from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.writes.corrections import draft_from_log
from players.models import Name, Player

GAME_LABELS = {
    "played_at": gettext_lazy("Played at"),
    "started_at": gettext_lazy("Started at"),
    "first": gettext_lazy("Moved first"),
    "gammon": gettext_lazy("Gammon"),
    "k": gettext_lazy("K"),
    "unrated": gettext_lazy("Rated"),
    "event_id": gettext_lazy("Tournament"),
    "round": gettext_lazy("Round"),
    "external_id": gettext_lazy("Own id"),
}
SEAT_LABELS = {
    "name_id": gettext_lazy("%s: played as"),
    "side": gettext_lazy("%s: side"),
    "score": gettext_lazy("%s: score"),
    "brilliancy": gettext_lazy("%s: brilliancy"),
    "role": gettext_lazy("%s: role"),
    "killed_by_maniac": gettext_lazy("%s: killed by the maniac"),
    "fate": gettext_lazy("%s: fate"),
    "population": gettext_lazy("%s: population"),
    "joined_at": gettext_lazy("%s: joined at"),
    "handover_name_id": gettext_lazy("%s: handover with"),
    "handover_turn": gettext_lazy("%s: handover turn"),
}


class Difference(NamedTuple):
    label: str
    before: str
    after: str


def recalled(logged: dict[str, Any]) -> GameDraft:
    """The logged game, with each seat where merges and moved names have taken it since."""
    draft = draft_from_log(logged)
    ids = [pk for seat in draft.seats for pk in (seat.name_id, seat.handover_name_id) if pk]
    names = Name.objects.select_related("player").in_bulk(ids)
    for seat in draft.seats:
        if name := _successor(names.get(seat.name_id), seat.player_id):
            seat.player_id, seat.name_id = name.player_id, name.pk
            seat.label = Seat(name=name, player=name.player).as_draft().label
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


def differences(ladder: Ladder, before: GameDraft, after: GameDraft) -> Iterator[Difference]:
    old, new = ({seat.player_id: seat for seat in game.seats} for game in (before, after))
    headlines = [ladder.system.headline(game) for game in (before, after)]
    if headlines[0] != headlines[1]:
        yield Difference(_("Result"), *headlines)
    else:
        yield from _changed(ladder, before, after, {"outcome": _("Result")})
    if old.keys() != new.keys():
        line_ups = (", ".join(seat.label for seat in game.seats) for game in (before, after))
        yield Difference(_("Players"), *line_ups)
    yield from _changed(
        ladder, before, after, {name: str(text) for name, text in GAME_LABELS.items()}
    )

    # Sides follow from roles and fates where there are such.
    has_own_sides = not (ladder.system.roles or ladder.system.fates)
    for player_id, seat in new.items():
        labels = {
            name: text % seat.label
            for name, text in SEAT_LABELS.items()
            if name != "side" or has_own_sides
        }
        yield from _changed(ladder, old.get(player_id, seat), seat, labels)


def _changed(
    ladder: Ladder,
    before: GameDraft | SeatDraft,
    after: GameDraft | SeatDraft,
    labels: dict[str, str],
) -> Iterator[Difference]:
    for name, label in labels.items():
        values = getattr(before, name), getattr(after, name)
        if values[0] != values[1]:
            yield Difference(label, *(_in_words(ladder, name, value) for value in values))


def _in_words(ladder: Ladder, field: str, value: Any) -> str:
    match field:
        case "unrated":
            return str(Game.Unrated(value).label) if value else _("yes")
        case "first":
            return _("side %d") % value if value else _("unknown")
        case "outcome" if value:
            return _(ladder.system.outcomes[value])
        case "role" | "fate" if value:
            return _((ladder.system.roles | ladder.system.fates)[value])
        case "event_id" if value:
            return str(Event.objects.filter(pk=value).first() or _("a removed tournament"))
        case "name_id" | "handover_name_id" if value:
            return str(Name.objects.get(pk=value))
    return plain(value)


def plain(value: Any) -> str:
    """Any logged value, as people write it."""
    match value:
        case None | "" | []:
            return "—"
        case bool():
            return _("yes") if value else _("no")
        case float():
            return f"{value:.12g}"
        case datetime():
            shape = "j M Y, H:i:s" if value.second else "j M Y, H:i"
            return formats.date_format(timezone.localtime(value), shape)
        case list():
            joint = ", " if isinstance(value[0], list) else " "
            return joint.join(map(plain, value))
    return str(value)
