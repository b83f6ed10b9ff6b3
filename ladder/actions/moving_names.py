"""The steps that every change of identity is made of. Each is noted, and can be taken back.

They keep `Seat.name` with `Seat.player`, and leave stale whatever ladders they reach.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import F, Min, QuerySet
from django.utils.translation import gettext as _

from core.bulk import id_list
from core.refusals import Conflict, Refusal
from ladder.access import ladders_of
from ladder.events.base import PlayerEvent, Ref
from ladder.events.journal import Journal, changing
from ladder.models import Actor, Change, Game, Ladder, Seat
from players.enrolment import mark_namesakes
from players.models import Name, PastName, Player

Step = dict[str, Any]


class NamesEvent(PlayerEvent):
    steps: list[Step]

    def words(self) -> dict[str, object]:
        past = next((step["past"] for step in self.steps if "past" in step), None)
        games = sum(len(step["games"]) for step in self.steps)
        return super().words() | {"name": Ref(PastName, past, _("an erased name")), "games": games}

    def public_form(self) -> dict[str, Any]:
        return {"games": sorted({pk for step in self.steps for pk in step["games"]})}

    def taken_back(self, opposite: type["NamesEvent"], by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            player, name_moves = active_player(self.player), NameMoves(journal)
            name_moves.revert(self.steps)
            return name_moves.log(opposite, player)


class NameMoves:
    """Use one within `changing`, and then `log` what it did."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.steps: list[Step] = []
        self.ladders: set[Ladder] = set()

    def reach(self, ladder: Ladder, since: datetime | None) -> None:
        self.ladders.add(ladder)
        self.journal.mark_stale(ladder, since)

    def log(
        self, event: type[NamesEvent], player: Player, other: Player | None = None, **details: Any
    ) -> Change:
        logged = event(
            player=player.pk, other=other.pk if other else None, steps=self.steps, **details
        )
        return self.journal.log(
            logged, *self.ladders, *ladders_of(player), *(ladders_of(other) if other else ())
        )

    def add(self, name: Name) -> Name:
        _check_free(name, name.player)
        name.save()
        self._note(name, None, _place(name))
        return name

    def assign(self, name: Name, player: Player, kind: str) -> None:
        """Gives a name another owner, along with the games played under it, or another kind."""
        before, games = _place(name), []
        if player != name.player:
            _check_free(name, player)
            games = self._move(_seats(name), name.player, player, name)
        name.player, name.kind = player, kind
        name.save()
        self._note(name, before, _place(name), games)

    def remove(self, name: Name, heir: Name) -> None:
        """Its games count as played under `heir` instead."""
        self.reseat(name, heir)
        self._note(name, _place(name), None)
        name.delete()

    def reseat(
        self,
        source: Name,
        target: Name,
        games: Sequence[int] | None = None,
        handovers: Sequence[int] | None = None,
    ) -> None:
        """Puts one name in another's place, in these games and handovers or else in all."""
        moved = self._move(_within(_seats(source), games), source.player, target.player, target)
        seats = _within(source.handovers.all(), handovers)
        handed = list(seats.values_list("game", flat=True))
        seats.update(handover_name=target)
        if moved or handed:
            self.steps.append(
                {"source": source.pk, "target": target.pk, "games": moved, "handovers": handed}
            )

    def revert(self, steps: list[Step]) -> None:
        """Takes back the steps of an earlier reshuffle, unless what they did has changed since."""
        for step in reversed(steps):
            if "source" in step:
                holder = _existing(step["target"])
                _check_seated(holder, step["games"])
                self.reseat(holder, _existing(step["source"]), step["games"], step["handovers"])
            else:
                self._revert_name(step)

    def _revert_name(self, step: Step) -> None:
        if step["after"] is None:
            owner, kind = step["before"]
            past = PastName.objects.filter(pk=step["past"]).first()
            if past is None:
                raise Refusal(_("That name has been erased for good."))
            name = Name.spelled(past.text, active_player(owner), kind)
            name.pk = step["name"]
            self.add(name)
            return
        name = _existing(step["name"])
        if _place(name) != step["after"]:
            raise Conflict(
                _("“%(name)s” has changed since, and now belongs to %(player)s (%(kind)s).")
                % {"name": name, "kind": name.get_kind_display(), "player": name.player}
            )
        _check_seated(name, step["games"])
        if step["before"] is None:
            self.remove(name, name.player.main_name)
        else:
            owner, kind = step["before"]
            self.assign(name, active_player(owner), kind)

    def _move(self, seats: QuerySet[Seat], owner: Player, player: Player, name: Name) -> list[int]:
        games = Game.including_unpublished.filter(pk__in=seats.values("game"))
        if player != owner:
            _check_apart(games, owner, player)
        for ladder, since in first_played(games).items():
            if player != owner or ladder.kind.counts_characters:
                self.reach(ladder, since)
        moved = sorted(seats.values_list("game", flat=True))
        games.update(version=F("version") + 1)
        seats.update(player=player, name=name)
        return moved

    def _note(self, name: Name, before: Any, after: Any, games: Sequence[int] = ()) -> None:
        past = PastName.objects.create(player=name.player, text=name.text)
        self.steps.append(
            {"name": name.pk, "past": past.pk, "before": before, "after": after, "games": [*games]}
        )


def active_player(pk: int) -> Player:
    """The player as they are now, provided that they can still be changed."""
    player = Player.objects.filter(pk=pk).first()
    if player is None:
        raise Conflict(_("That player no longer exists."))
    if player.is_erased:
        raise Conflict(_("%s has been erased, and stays anonymous for good.") % player)
    if player.merged_into:
        raise Conflict(
            _("%(player)s has been merged into %(other)s.")
            % {"player": player, "other": player.merged_into}
        )
    return player


def revive(pk: int) -> Player:
    """Makes a merged player one of their own again."""
    player = Player.objects.get(pk=pk)
    namesakes = Player.objects.current().filter(key=player.key)
    if player.needs_own_label and any(other.needs_own_label for other in namesakes):
        raise Conflict(_("Another player is called “%s” now. Rename them first.") % player)
    player.merged_into = None
    player.save(update_fields=["merged_into"])
    mark_namesakes(player.key)
    return player


def first_played(games: QuerySet[Game]) -> dict[Ladder, datetime]:
    """When the first of these games on each ladder was played."""
    times = dict(games.values_list("ladder").annotate(Min("played_at")))
    return {ladder: times[ladder.pk] for ladder in Ladder.objects.filter(pk__in=times)}


def _check_apart(games: QuerySet[Game], owner: Player, other: Player) -> None:
    """Refuses if `other` is in one of these games of `owner`'s. A void one may be restored."""
    if shared := games.filter(seats__player=other).select_related("ladder").first():
        raise Refusal(
            _(
                "%(one)s and %(other)s both played in game %(game)d on %(ladder)s, and nobody can "
                "be in a game twice. If that game is wrong, correct its players first."
            )
            % {"one": owner, "other": other, "game": shared.pk, "ladder": shared.ladder}
        )


def _place(name: Name) -> list[Any]:
    return [name.player_id, str(name.kind)]


def _seats(name: Name) -> QuerySet[Seat]:
    return Seat.objects.filter(player=name.player_id, name=name)  # Only the player is indexed.


def _within(seats: QuerySet[Seat], games: Sequence[int] | None) -> QuerySet[Seat]:
    return seats if games is None else seats.filter(game__in=id_list(games))


def _existing(name_id: int) -> Name:
    name = Name.objects.select_related("player").filter(pk=name_id).first()
    if name is None:
        raise Conflict(_("A name that this change used has been removed since."))
    active_player(name.player_id)
    return name


def _check_free(name: Name, player: Player) -> None:
    if player.names.filter(key=name.key).exists():
        raise Conflict(
            _("%(player)s already has the name “%(name)s”.") % {"player": player, "name": name},
            "name",
        )


def _check_seated(name: Name, games: Sequence[int]) -> None:
    noted = Game.objects.filter(pk__in=id_list(games))  # Undoing an import deletes its games.
    if games and (lost := noted.exclude(pk__in=_seats(name).values("game")).first()):
        raise Conflict(
            _("Game %(game)d has changed since, and is no longer played under “%(name)s”.")
            % {"game": lost.pk, "name": name}
        )
