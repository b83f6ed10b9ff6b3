"""The commands that only read: /rank, /top and /rivalry."""

from django.urls import reverse
from django.utils.translation import gettext as _, gettext_lazy, ngettext

from announcing.chat.posts import site_url
from announcing.discord.messages import Message
from core.locks import snapshot
from core.refusals import Refusal
from core.words import percent
from ladder.models import Ladder, StaleMark
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow, rows_for
from ladder.ratings.rivalries import Rivalry, rivalry_between
from ladder.scopes import Scope
from ladder.seasons import seasons_of
from laureate.discord.commands import Command
from laureate.discord.interactions import Interaction
from laureate.discord.options import (
    active_ladders,
    ladder_called,
    ladder_option,
    only_ladder,
    player_called,
    player_option,
)
from laureate.discord.replies import Public, Reply
from laureate.web.pages.seasons import opening_season

ROWS_OF_ONE_LADDER, ROWS_OF_SEVERAL = 10, 3


@snapshot()
def rank(interaction: Interaction, player: str = "", ladder: str = "") -> Reply:
    chosen = ladder_called(ladder) if ladder else None
    who = player_called(player, chosen) if player else interaction.require_player()
    rows = [row for row in rows_for(who) if row.games and chosen in (None, row.ladder)]
    lines = [_standing(row) for row in rows] or [_("No rated games yet.")]
    text = "\n".join(lines + _caveats([row.ladder for row in rows]))
    return Public(Message(text, site_url(who.get_absolute_url()), title=str(who)))


def _standing(row: LeaderboardRow) -> str:
    ladder, kind = row.ladder, row.ladder.kind
    if row.rank:
        place = _("Rank %(rank)d") % {"rank": row.rank}
    else:
        place = _("Idle") if row.is_idle else _("Provisional")
    record = f"{kind.record_heading} {kind.record_in_words(row.wins, row.draws, row.losses)}"
    facts = [place, ladder.show(row.rating), row.tier.label if row.tier else "", record]
    return f"{ladder}: {' · '.join(filter(None, facts))}"


@snapshot()
def top(interaction: Interaction, ladder: str = "") -> Reply:
    ladders = [ladder_called(ladder)] if ladder else active_ladders()
    if len(ladders) > 1:
        parts = ("\n".join(_leaders(each, ROWS_OF_SEVERAL)) for each in ladders)
        text = "\n\n".join([*parts, *_caveats(ladders)])
        return Public(Message(text, site_url(reverse("home")), title=str(interaction.club)))
    only = only_ladder(ladders)
    title, *lines = _leaders(only, ROWS_OF_ONE_LADDER)
    text = "\n".join(lines + _caveats(ladders))
    return Public(Message(text, site_url(only.get_absolute_url()), title=title))


def _leaders(ladder: Ladder, count: int) -> list[str]:
    """A heading, and the first rows of the table that the ladder's page opens on."""
    season = opening_season(ladder, seasons_of(ladder))
    rows = Leaderboard(Scope(ladder, season))[:count]
    lines = [
        f"{row.rank}. {row.player} · {row.shown_score}"
        if row.rank
        else f"{row.player} · {row.shown_score} · {_('Provisional')}"
        for row in rows
    ]
    return [
        f"{ladder} · {season}" if season else str(ladder),
        *(lines or [_("No rated games yet.")]),
    ]


@snapshot()
def rivalry(interaction: Interaction, opponent: str, player: str = "", ladder: str = "") -> Reply:
    chosen = ladder_called(ladder) if ladder else None
    one = player_called(player, chosen) if player else interaction.require_player()
    other = player_called(opponent, chosen)
    if one == other:
        raise Refusal(_("A rivalry takes two different players."))
    found = rivalry_between(one, other, chosen)
    query = {"ladder": chosen.slug} if chosen else None
    url = site_url(reverse("rivalry", args=[one.slug, other.slug], query=query))
    text = "\n".join(_rivalry_facts(found) + _caveats(list(found.ladders)))
    return Public(Message(text, url, title=f"{one} {found.wins}–{found.losses} {other}"))


def _rivalry_facts(found: Rivalry) -> list[str]:
    games, draws, (leader, streak) = found.games, found.draws, found.streak
    met = ngettext("%(count)d game", "%(count)d games", games) % {"count": games}
    facts = [met if games else _("Yet to meet")]
    if draws:
        facts.append(ngettext("%(count)d draw", "%(count)d draws", draws) % {"count": draws})
    if streak > 1:
        run = ngettext(
            "%(name)s: %(count)d win in a row", "%(name)s: %(count)d wins in a row", streak
        )
        facts.append(run % {"name": leader, "count": streak})
    if (chance := found.win_chance) is not None:
        odds = {"one": percent(chance), "other": percent(1 - chance)}
        facts.append(_("Next game: %(one)s – %(other)s") % odds)
    return facts


def _caveats(ladders: list[Ladder]) -> list[str]:
    is_pending = StaleMark.objects.filter(ladder__in=ladders).exists()
    return [_("Some results are not rated yet.")] if is_pending else []


COMMANDS = [
    Command(
        "rank",
        gettext_lazy("Show a player’s rank and rating"),
        rank,
        [
            player_option("player", gettext_lazy("Whose, if not your own")),
            ladder_option(active_ladders),
        ],
    ),
    Command("top", gettext_lazy("Show the leaders"), top, [ladder_option(active_ladders)]),
    Command(
        "rivalry",
        gettext_lazy("Show the record between two players"),
        rivalry,
        [
            player_option("opponent", gettext_lazy("The opponent"), required=True),
            player_option("player", gettext_lazy("Whose, if not your own")),
            ladder_option(active_ladders),
        ],
    ),
]
