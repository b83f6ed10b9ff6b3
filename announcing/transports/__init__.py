from announcing.transports.base import Transport
from announcing.transports.direct_message import DirectMessage
from announcing.transports.discord_channel import DiscordChannel
from announcing.transports.mail import Mail
from announcing.transports.signed import SignedWebhook
from announcing.transports.slack_channel import SlackChannel

# The first to recognise an address gets it, and a signed webhook takes any.
TRANSPORTS: dict[str, Transport] = {
    transport.key: transport
    for transport in [
        DiscordChannel(),
        SlackChannel(),
        Mail(),
        DirectMessage(),
        SignedWebhook(),
    ]
}


def transport_for(address: str) -> Transport:
    return next(each for each in TRANSPORTS.values() if each.recognises(address))
