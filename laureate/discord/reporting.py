"""/report: a player's word on a game of two sides."""

from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _, gettext_lazy

from announcing.chat.posts import site_url
from announcing.discord.buttons import answer_buttons, custom_id
from announcing.discord.messages import Button, Message
from core.refusals import Refusal
from desk.games import LikelyDuplicate
from desk.reports import change_report, send_played_game
from ladder.kinds.matches import LENGTH
from ladder.kinds.two_sides import SCORE
from ladder.models import Ladder
from laureate.discord.commands import Command, Handler, Option, OptionType
from laureate.discord.interactions import Interaction, SeeTheSite
from laureate.discord.matches import game_on_record, match_message, report_in_brief
from laureate.discord.once import once, writes
from laureate.discord.options import (
    ladder_called,
    ladder_option,
    only_ladder,
    player_called,
    player_option,
)
from laureate.discord.replies import Private, Public, Reply
from matchmaking.matches import check_takes_reports, duelling_ladders, queueing_ladders
from matchmaking.models import Match, Report
from players.models import Player

MOST_LOOKALIKES = 3


class Told(NamedTuple):
    """A report in few enough characters for a button to send it again, with a question answered."""

    ladder_id: int
    opponent_id: int
    result: str
    my_score: float | None
    their_score: float | None
    length: int | None
    gammon: bool
    is_rated: bool
    is_another: bool = False
    despite_scores: bool = False

    def as_report(self, player: Player) -> Report:
        match = self._match(player)
        own = match.side_of(player)
        outcome = {"won": f"side{own}", "lost": f"side{3 - own}", "drew": "draw"}[self.result]
        details = {
            f"score{own}": self.my_score,
            f"score{3 - own}": self.their_score,
            "length": self.length,
            "gammon": self.gammon,
        }
        return Report(match=match, side=own, outcome=outcome, details=details)

    def _match(self, player: Player) -> Match:
        """A new one for two, or the one in which the queue has seated two teams."""
        ladder = Ladder.objects.get(pk=self.ladder_id)
        opponent = Player.objects.get(pk=self.opponent_id)
        if ladder.kind.two_player:
            pair = {"player1": player, "player2": opponent}
            return Match(ladder=ladder, origin=Match.Origin.TABLE, is_rated=self.is_rated, **pair)
        pairing = next(
            (each for each in _arranged(player, opponent) if each.ladder == ladder), None
        )
        if pairing and ladder.kind.two_sided:
            if not self.is_rated:
                raise Refusal(_("A game from the queue is rated."))
            return pairing.told_by(player)
        check_takes_reports(ladder)
        path = (
            pairing.get_absolute_url() if pairing else reverse("report_played", args=[ladder.slug])
        )
        raise SeeTheSite(_("A game with places is reported on the site."), path)

    def button(self, label: str) -> Button:
        return Button(label, custom_id("report", *self))


@writes
def report(
    interaction: Interaction,
    player: Player,
    opponent: str,
    result: str,
    ladder: str = "",
    my_score: float | None = None,
    their_score: float | None = None,
    first_to: int | None = None,
    gammon: bool = False,
    rated: bool = True,
) -> Reply:
    chosen = ladder_called(ladder) if ladder else None
    other = player_called(opponent, chosen)
    chosen = chosen or _likely_ladder(player, other)
    length = None if first_to == 1 else first_to or chosen.kind.usual_length
    told = Told(chosen.pk, other.pk, result, my_score, their_score, length, gammon, rated)
    return _send(player, told)


@writes
def report_again(interaction: Interaction, player: Player, *told: Any) -> Reply:
    """A double click is two interactions, but on one message."""
    return once(interaction.payload["message"]["id"], lambda: _send(player, Told(*told)))


def _arranged(player: Player, opponent: Player) -> list[Match]:
    going = Match.objects.of(player).of(opponent).going().order_by("pk").with_lineups()
    return [match for match in going if opponent in match.opponents_of(player)]


def _likely_ladder(player: Player, opponent: Player) -> Ladder:
    arranged = list(dict.fromkeys(match.ladder for match in _arranged(player, opponent)))
    return only_ladder(arranged or duelling_ladders() or queueing_ladders())


def _send(player: Player, told: Told) -> Reply:
    report = told.as_report(player)
    try:
        if report.match.pk:
            match = change_report(report, player, despite_scores=told.despite_scores)
        else:
            match = send_played_game(
                report, is_another=told.is_another, despite_scores=told.despite_scores
            )
    except LikelyDuplicate as question:
        return _ask_if_another(player, told, question)
    except Refusal as refusal:
        kind = report.match.ladder.kind
        is_about_scores = refusal.field == "outcome" and kind.goes_against_scores(report.as_draft())
        if told.despite_scores or not is_about_scores:
            raise
        keep = told._replace(despite_scores=True).button(_("Keep this result all the same"))
        return Private(Message(refusal.message, buttons=[keep]))
    return Public(match_message(match))


def _ask_if_another(player: Player, told: Told, question: LikelyDuplicate) -> Reply:
    """Where the opponent has reported first, their report can be answered here."""
    lines = [game_on_record(game) for game in question.games[-MOST_LOOKALIKES:]]
    buttons = [told._replace(is_another=True).button(_("This is another game"))]
    if not question.matches:
        return Private(Message("\n".join(lines), buttons=buttons))
    match = question.matches[-1]
    if earlier := match.open_report:
        lines.append(report_in_brief(earlier))
        if player in earlier.confirmers:
            buttons = [*answer_buttons(earlier), *buttons]
    else:
        lines.append(_("You two already have a game without a result."))
    return Private(Message("\n".join(lines), site_url(match.get_absolute_url()), buttons))


def _has_gammons() -> bool:
    return any("gammon" in ladder.kind.fields for ladder in duelling_ladders())


SCORES = (SCORE.lowest, SCORE.highest)
COMMAND = Command(
    "report",
    gettext_lazy("Report a game that you have played"),
    report,
    [
        player_option("opponent", gettext_lazy("Your opponent"), required=True),
        Option(
            "result",
            gettext_lazy("How it ended"),
            required=True,
            choices={
                "won": gettext_lazy("I won"),
                "lost": gettext_lazy("I lost"),
                "drew": gettext_lazy("Draw"),
            },
        ),
        ladder_option(queueing_ladders),
        Option("my_score", gettext_lazy("Your score"), OptionType.NUMBER, limits=SCORES),
        Option(
            "their_score", gettext_lazy("Your opponent’s score"), OptionType.NUMBER, limits=SCORES
        ),
        Option(
            "first_to",
            gettext_lazy("The match’s length, if not the usual one. 1 is a single game"),
            OptionType.INTEGER,
            limits=(LENGTH.lowest, LENGTH.highest),
        ),
        Option("gammon", gettext_lazy("Gammon"), OptionType.BOOLEAN, is_offered=_has_gammons),
        Option(
            "rated",
            gettext_lazy("Whether it moves ratings. It does unless you say no"),
            OptionType.BOOLEAN,
        ),
    ],
)
BUTTONS: dict[str, Handler] = {"report": report_again}
