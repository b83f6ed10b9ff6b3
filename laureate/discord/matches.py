"""A reported match as a message, and its buttons: Confirm, Dispute and Withdraw."""

import zlib

from django.utils.translation import gettext as _, pgettext

from announcing.chat.games import game_post
from announcing.chat.posts import site_url
from announcing.discord.buttons import answer_buttons, custom_id
from announcing.discord.messages import Button, Message
from core.dates import written
from core.refusals import Refusal
from desk import reports as desk
from ladder.models import Game
from laureate.discord.commands import Handler
from laureate.discord.interactions import Interaction
from laureate.discord.once import writes
from laureate.discord.replies import Dialog, Private, Reply, Update
from matchmaking import reports
from matchmaking.models import LONGEST_OBJECTION, Match, Report
from players.models import Player


def match_message(match: Match) -> Message:
    """The match as it is now. An objection is for the organisers, and is not shown."""
    match = Match.objects.in_full().get(pk=match.pk)
    if match.game_id:
        post = game_post(Game.objects.with_seats().get(pk=match.game_id))
        return Message(post.text, post.url, title=post.title)
    url, report = site_url(match.get_absolute_url()), match.open_report
    if report is None:
        return Message(f"{match.ladder} · {match.get_state_display()}", url, title=str(match))
    lines = [
        f"{match.ladder} · {_('Rated') if match.is_rated else _('Unrated')}",
        _("Reported by: %(name)s") % {"name": report.reporter},
    ]
    if match.state == Match.State.REFERRED:
        return Message(
            "\n".join([*lines, _("The organisers will decide.")]), url, title=str(report)
        )
    lines.append(
        _("To be confirmed by: %(names)s") % {"names": ", ".join(map(str, report.confirmers))}
    )
    withdraw = Button(
        pgettext("a reported result", "Withdraw"), custom_id("withdraw", match.pk, report.pk)
    )
    return Message("\n".join(lines), url, [*answer_buttons(report), withdraw], title=str(report))


def game_on_record(game: Game) -> str:
    told = {"result": game.headline, "when": written(game.played_at, "moment")}
    return _("This may be a game that is already on record: %(result)s, %(when)s.") % told


def report_in_brief(report: Report) -> str:
    told = {"result": report, "when": written(report.played_at, "moment")}
    if report.match.is_rated:
        return _("A rated game is already reported: %(result)s, %(when)s.") % told
    return _("An unrated game is already reported: %(result)s, %(when)s.") % told


def _own_match(player: Player, pk: int) -> Match:
    if match := Match.objects.of(player).in_full().filter(pk=pk).first():
        return match
    raise Refusal(_("Only the players of this game can answer."))


def _is_open(match: Match, report_id: int) -> bool:
    return bool(match.open_report and match.open_report.pk == report_id)


@writes
def confirm(
    interaction: Interaction, player: Player, match_id: int, report_id: int, checksum_seen: int = 0
) -> Reply:
    match = desk.brought_up_to_date(_own_match(player, match_id))
    if not _is_open(match, report_id):
        return Update(match_message(match))
    reports.report_to(match, player, report_id)
    checksum = zlib.crc32(match.lookalikes_key.encode())  # It fits a button, and is 0 for none.
    if checksum not in (0, checksum_seen):
        anyway = Button(
            _("This is another game"), custom_id("confirm", match.pk, report_id, checksum)
        )
        text = "\n".join(map(game_on_record, match.counted_lookalikes))
        return Private(Message(text, site_url(match.get_absolute_url()), [anyway]))
    desk.confirm(match, player, report_id, match.lookalikes_key)
    return Update(match_message(match))


def ask_for_objection(interaction: Interaction, match_id: int, report_id: int) -> Reply:
    """It writes nothing, and so need not wait for its turn: a dialog cannot be deferred."""
    player = interaction.require_player()
    match = _own_match(player, match_id)
    if not _is_open(match, report_id):
        return Update(match_message(match))
    reports.report_to(match, player, report_id)
    return Dialog(
        _("Dispute the result"),
        _("Tell the organisers what is wrong"),
        custom_id("object", match_id, report_id),
        LONGEST_OBJECTION,
    )


@writes
def dispute(interaction: Interaction, player: Player, match_id: int, report_id: int) -> Reply:
    match = desk.brought_up_to_date(_own_match(player, match_id))
    objection = interaction.dialog_text[:LONGEST_OBJECTION]
    reports.dispute(match, player, report_id, objection)
    return Update(match_message(match))


@writes
def withdraw(interaction: Interaction, player: Player, match_id: int, report_id: int) -> Reply:
    match = desk.brought_up_to_date(_own_match(player, match_id))
    if _is_open(match, report_id):
        reports.withdraw_report(match, player, report_id)
    return Update(match_message(match))


BUTTONS: dict[str, Handler] = {
    "confirm": confirm,
    "dispute": ask_for_objection,
    "object": dispute,
    "withdraw": withdraw,
}
