"""Setting up a ladder, and the changes that reach all of its games."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db.models import Min
from django.utils.translation import gettext as _

from ladder.models import Actor, Change, Event, Ladder, StartingRating
from ladder.systems.checks import clean_k
from ladder.systems.presets import PRESETS
from ladder.systems.settings import Settings
from ladder.writes.log import changing
from players.models import Player
from players.refusals import Refusal

MOST_EARLIER_GAMES = 1_000_000


def create_ladder(
    slug: str,
    preset: str,
    *,
    title: str = "",
    language: str = "",
    board: str = "",
    settings: Settings | None = None,
    by: Actor,
) -> Ladder:
    if preset not in PRESETS:
        raise Refusal(_("The preset must be one of: %s.") % ", ".join(PRESETS), "preset")
    ladder = Ladder(
        slug=slug,
        title=title or slug.replace("-", " ").replace("_", " ").capitalize(),
        language=language,
        board=board,
        preset=preset,
        settings=PRESETS[preset].system.clean_settings(PRESETS[preset].settings | (settings or {})),
    )
    with changing(by) as journal:
        check_ladder(ladder)
        ladder.save()
        journal.log("ladder.created", [ladder])
    return ladder


def check_ladder(ladder: Ladder) -> None:
    try:
        ladder.clean_fields()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refusal(f"{field}: {messages[0]}", field) from error
    others = Ladder.objects.exclude(pk=ladder.pk)
    if others.filter(slug=ladder.slug).exists():
        raise Refusal(_("There is already a ladder at the address “%s”.") % ladder.slug, "slug")
    if others.filter(title=ladder.title, language=ladder.language, board=ladder.board).exists():
        raise Refusal(_("There is already a ladder called “%s”.") % ladder, "title")


def change_settings(ladder: Ladder, settings: Settings, *, by: Actor, reason: str = "") -> Change:
    """Changes the settings given, and leaves the rest."""
    with changing(by, reason) as journal:
        ladder = Ladder.objects.get(pk=ladder.pk)
        old = ladder.settings
        ladder.settings = ladder.system.clean_settings(old | settings)
        changed = [name for name in old if old[name] != ladder.settings[name]]
        if not changed:
            raise Refusal(_("Nothing has changed."))
        for start in ladder.starts.select_related("player"):
            check_start(ladder, start)
        _check_switches(ladder, changed)
        ladder.save(update_fields=["settings"])

        if any(s.moves_ratings and s.name in changed for s in ladder.system.all_settings()):
            journal.mark_stale(ladder, None)
        return journal.log(
            "ladder.settings",
            [ladder],
            before={name: old[name] for name in changed},
            after={name: ladder.settings[name] for name in changed},
        )


def _check_switches(ladder: Ladder, changed: list[str]) -> None:
    """A stored game must stay a possible one, or it could never be corrected."""
    for name, users in {
        "gammons": ladder.games.filter(gammon=True),
        "brilliancy": ladder.games.filter(seats__brilliancy__isnull=False),
    }.items():
        if name in changed and not ladder.settings[name] and (game := users.first()):
            raise Refusal(_("This cannot be switched off: game %d uses it.") % game.pk, name)


def check_start(ladder: Ladder, start: StartingRating) -> None:
    try:
        ladder.system.check_start(start.rating, start.deviation)
        if start.player.merged_into_id:
            raise Refusal(_("This player has been merged into another."), "player")
        if start.player.is_ai:
            raise Refusal(_("AI players are never ranked, and take no starting rating."), "player")
        if not 0 <= start.games <= MOST_EARLIER_GAMES:
            raise Refusal(_("Earlier games must number from 0 to a million."), "games")
    except Refusal as refusal:
        raise Refusal(f"{start.player}: {refusal.message}", refusal.field) from None


def logged_start(start: StartingRating | None) -> list[float | None] | None:
    return [start.rating, start.deviation, start.games] if start else None


def set_starting_ratings(
    ladder: Ladder,
    starts: Iterable[StartingRating] = (),
    *,
    remove: Iterable[Player] = (),
    by: Actor,
    reason: str = "",
) -> Change:
    """Sets unsaved starting ratings in place of their players' old ones, and removes others."""
    wanted: dict[int, StartingRating | None] = {player.pk: None for player in remove}
    wanted |= {start.player_id: start for start in starts}

    with changing(by, reason) as journal:
        ladder = Ladder.objects.get(pk=ladder.pk)
        old = {start.player_id: start for start in ladder.starts.all()}
        for player_id, start in wanted.items():
            if player_id in old:
                old[player_id].delete()
            if start:
                check_start(ladder, start)
                start.ladder = ladder
        StartingRating.objects.bulk_create(filter(None, wanted.values()))
        journal.mark_stale(ladder, None)
        return journal.log_about(
            "ladder.starts",
            wanted,
            [ladder],
            before={str(player_id): logged_start(old.get(player_id)) for player_id in wanted},
            after={str(player_id): logged_start(start) for player_id, start in wanted.items()},
        )


def change_k(event: Event, k: float, *, by: Actor, reason: str = "") -> Change:
    """Changes the K of every game in a tournament that has none of its own."""
    with changing(by, reason) as journal:
        event = Event.objects.select_related("ladder").get(pk=event.pk)
        before, event.k = event.k, clean_k(k)
        if event.k == before:
            raise Refusal(_("Nothing has changed."), "k")
        event.save(update_fields=["k"])
        if since := event.games.aggregate(first=Min("played_at"))["first"]:
            journal.mark_stale(event.ladder, since)
        return journal.log("event.k", [event.ladder], event=event.pk, before=before, after=event.k)
