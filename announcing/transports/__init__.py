from announcing.transports.base import Transport
from announcing.transports.signed import SignedWebhook

# The first to recognise an address gets it, and a signed webhook takes any.
TRANSPORTS: dict[str, Transport] = {
    transport.key: transport
    for transport in [
        SignedWebhook(),
    ]
}


def transport_for(address: str) -> Transport:
    return next(each for each in TRANSPORTS.values() if each.recognises(address))
