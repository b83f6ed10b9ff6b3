"""Finds what an interaction asks for, and keeps a members-only site's answers private."""

from django.utils.translation import gettext as _

from core.refusals import Refusal
from laureate.discord import matches, queueing, reporting, standings
from laureate.discord.interactions import Interaction, InteractionType
from laureate.discord.replies import Choices, Private, Public, Reply, Update, refusal_reply

COMMANDS = {each.name: each for each in [*standings.COMMANDS, queueing.COMMAND, reporting.COMMAND]}
BUTTONS = matches.BUTTONS | queueing.BUTTONS | reporting.BUTTONS


def answer(interaction: Interaction) -> Reply:
    if interaction.type == InteractionType.AUTOCOMPLETE:
        return Choices(_suggestions(interaction) if interaction.may_read else {})
    try:
        if interaction.club.members_only:
            interaction.require_member()
            return _kept_private(interaction, _act(interaction))
        return _act(interaction)
    except Refusal as refusal:
        return refusal_reply(refusal)


def _act(interaction: Interaction) -> Reply:
    if interaction.type != InteractionType.COMMAND:
        action, *arguments = interaction.pressed
        return BUTTONS[action](interaction, *arguments)
    if command := COMMANDS.get(interaction.command):
        return command.handler(interaction, **interaction.options)
    raise Refusal(_("This site has no such command."))


def _suggestions(interaction: Interaction) -> dict[str, str]:
    command, name = COMMANDS[interaction.command], interaction.focused_option
    suggest = next(option.suggest for option in command.options if option.name == name)
    return suggest(interaction, interaction.options[name]) if suggest else {}


def _kept_private(interaction: Interaction, reply: Reply) -> Reply:
    """Anybody may be reading the channel."""
    if isinstance(reply, Public):
        return Private(reply.message)
    if isinstance(reply, Update) and not interaction.is_on_private_message:
        return Private(reply.message)
    return reply
