"""The options that name a ladder or a player: what they offer, and what a typed text means."""

from collections.abc import Callable

from django.utils.translation import gettext as _, gettext_lazy
from django_stubs_ext import StrOrPromise

from core.refusals import Refusal
from ladder.actions.ladder_names import LadderNames
from ladder.models import Ladder
from laureate.discord.commands import Option
from laureate.discord.interactions import Interaction
from laureate.web.pickers import names_begun_by
from players.lookup import unambiguous
from players.models import Player
from players.spelling import search_key

LONGEST_TYPED = 240  # Discord allows 6,000 characters, which would be slow to match.


def ladder_option(ladders: Callable[[], list[Ladder]]) -> Option:
    def suggest(interaction: Interaction, typed: str) -> dict[str, str]:
        return {ladder.slug: str(ladder) for ladder in _ladders_like(typed, ladders())}

    return Option("ladder", gettext_lazy("Which ladder"), suggest=suggest)


def player_option(name: str, description: StrOrPromise, *, required: bool = False) -> Option:
    return Option(name, description, required=required, suggest=_suggest_players)


def active_ladders() -> list[Ladder]:
    return list(Ladder.objects.active())


def ladder_called(typed: str) -> Ladder:
    """By the slug that a suggestion sends, or by as much of its name as tells it from the rest."""
    ladders = list(Ladder.objects.all())
    exact = [each for each in ladders if typed.casefold() in (each.slug, str(each).casefold())]
    if found := exact or _ladders_like(typed, ladders):
        return only_ladder(found)
    raise Refusal(_("No ladder is called “%(name)s”.") % {"name": typed[:LONGEST_TYPED]})


def only_ladder(ladders: list[Ladder]) -> Ladder:
    if not ladders:
        raise Refusal(_("This site has no ladder for that."))
    if len(ladders) > 1:
        raise Refusal(_("Choose a ladder: %(names)s.") % {"names": ", ".join(map(str, ladders))})
    return ladders[0]


def player_called(typed: str, ladder: Ladder | None) -> Player:
    return LadderNames(ladder).find(typed[:LONGEST_TYPED]).player


def _ladders_like(typed: str, ladders: list[Ladder]) -> list[Ladder]:
    return [ladder for ladder in ladders if search_key(typed) in search_key(str(ladder))]


def _suggest_players(interaction: Interaction, typed: str) -> dict[str, str]:
    ladder = Ladder.objects.filter(slug=interaction.options.get("ladder", "")).first()
    here = LadderNames(ladder)
    names = list(filter(here.leads_here, names_begun_by(typed[:LONGEST_TYPED])))
    return {text: text for text in unambiguous(names, here.match)}
