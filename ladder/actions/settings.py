"""Changing a ladder's settings, or a tournament's K."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Min
from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.actions.previews import previewable
from ladder.actions.roles import changes_key_roles, check_roles
from ladder.actions.starting_ratings import check_start
from ladder.events.base import Difference, Event, Ref, has_become, plain
from ladder.events.journal import changing
from ladder.kinds.checks import clean_k
from ladder.models import Actor, BaseTournament, Change, Game, Ladder, Seat
from ladder.presets import Preset
from ladder.settings import Settings


class SettingsChanged(Event):
    action = "ladder.settings"
    title = gettext_noop("Changed the ladder’s settings")
    undo_title = gettext_noop("Undid a change to the ladder’s settings")
    before: Settings
    after: Settings

    def differences(self) -> Iterator[Difference]:
        rules = self.change.ladders.get().rules
        for name, value in self.after.items():
            yield from _differences(rules, name, self.before[name], value)

    def undo(self, by: Actor, reason: str) -> Change:
        ladder = self.change.ladders.get()
        for name, left in self.after.items():
            now = ladder.settings[name]
            if now != left and (since := _differences(ladder.rules, name, left, now)):
                raise Conflict(" ".join(has_become(*each) for each in since))
        return change_settings(ladder, self.before, by=by, reason=reason)


def _differences(rules: Preset, name: str, before: Any, after: Any) -> list[Difference]:
    if name in rules.lists and (compare := rules.lists[name].differences):
        return [Difference(*each) for each in compare(before, after)]
    return [Difference(rules.label_of(name), plain(before), plain(after))]


class KChanged(Event):
    action = "event.k"
    title = gettext_noop("Changed the K of %(tournament)s")
    tournament: int
    before: float
    after: float
    along: Sequence[int] = ()

    def words(self) -> dict[str, object]:
        return {"tournament": Ref(BaseTournament, self.tournament, _("a tournament since deleted"))}

    def differences(self) -> Iterator[Difference]:
        yield Difference(_("K"), plain(self.before), plain(self.after))

    def public_form(self) -> dict[str, Any]:
        return {"tournament": self.tournament}

    def undo(self, by: Actor, reason: str) -> Change:
        tournament = BaseTournament.objects.filter(pk=self.tournament).first()
        if tournament is None:
            raise Conflict(_("That tournament no longer exists."))
        if tournament.k != self.after:
            raise Conflict(has_become(_("K"), self.after, tournament.k))
        return change_k(tournament, self.before, along=self.along, by=by, reason=reason)


@previewable("ladder.settings")
def change_settings(ladder: Ladder, settings: Settings, *, by: Actor, reason: str = "") -> Change:
    """Changes the settings given, and leaves the rest."""
    with changing(by, reason) as journal:
        ladder = Ladder.objects.get(pk=ladder.pk)
        old = ladder.settings
        ladder.settings = ladder.rules.clean(old | settings)
        changed = [name for name in old if old[name] != ladder.settings[name]]
        if not changed:
            raise Refusal(_("Nothing has changed."))
        for start in ladder.starts.select_related("player"):
            check_start(ladder, start)
        _check_switches(ladder, changed)
        if "roles" in changed:
            check_roles(ladder, old)
            if changes_key_roles(old, ladder.settings):
                journal.mark_stale(ladder, None)
        ladder.save(update_fields=["settings"])

        if any(s.moves_ratings and s.name in changed for s in ladder.rules.declared.values()):
            journal.mark_stale(ladder, None)
        before, after = (
            {name: state[name] for name in changed} for state in (old, ladder.settings)
        )
        return journal.log(SettingsChanged(before=before, after=after), ladder)


def _check_switches(ladder: Ladder, changed: list[str]) -> None:
    """A stored game must stay a possible one, or it could never be corrected."""
    kind = ladder.kind
    for field in kind.game_fields + kind.seat_fields:
        if field.switch in changed and field.name not in kind.fields:
            column = f"game__{field.name}" if field in kind.game_fields else field.name
            seats = Seat.objects.filter(game__ladder=ladder)
            if seat := seats.exclude(**{column: field.blank}).first():
                raise Refusal(
                    _("This cannot be switched off: game %d uses it.") % seat.game_id, field.switch
                )


@previewable("tournament.k")
def change_k(
    tournament: BaseTournament, k: float, *, along: Sequence[int] = (), by: Actor, reason: str = ""
) -> Change:
    """Changes the K of every game in a tournament that has none of its own.

    The tournaments with the ids `along` change with it, if they have had the same K.
    """
    with changing(by, reason) as journal:
        tournament = BaseTournament.objects.select_related("ladder").get(pk=tournament.pk)
        before, tournament.k = tournament.k, clean_k(k)
        if tournament.k == before:
            raise Refusal(_("Nothing has changed."), "k")
        alike = BaseTournament.objects.filter(pk__in=[tournament.pk, *along], k=before)
        ids = list(alike.values_list("pk", flat=True))
        alike.update(k=tournament.k)
        games = Game.objects.filter(tournament__in=ids)
        if since := games.aggregate(first=Min("played_at"))["first"]:
            journal.mark_stale(tournament.ladder, since)
        return journal.log(
            KChanged(
                tournament=tournament.pk, before=before, after=tournament.k, along=list(along)
            ),
            tournament.ladder,
        )
