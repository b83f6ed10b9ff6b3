"""Which addresses the site will send to."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from socket import SOCK_STREAM, getaddrinfo

from django.utils.translation import gettext as _

from core.refusals import Refusal

LONGEST_ADDRESS = 2000
LONGEST_HOST = 253
GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")  # Its last 32 bits are an IPv4 address.
PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # Older Pythons take most of it for global.


class NotPublic(Exception):
    pass


def is_public(ip: IPv4Address | IPv6Address) -> bool:
    if isinstance(ip, IPv4Address):
        return ip.is_global and not ip.is_multicast and ip not in PROTOCOL_ASSIGNMENTS
    if ip in NAT64:
        return is_public(IPv4Address(ip.packed[-4:]))
    return ip.is_global and ip in GLOBAL_UNICAST and ip.sixtofour is None


def resolve(host: str, *, is_trusted: bool) -> list[str]:
    """The host's IP addresses. Connect to these, for a second look-up could answer otherwise."""
    found = getaddrinfo(host, None, type=SOCK_STREAM)
    ips = list(dict.fromkeys(str(address[0]) for *_rest, address in found))
    if not is_trusted and not all(is_public(ip_address(ip)) for ip in ips):
        raise NotPublic
    return ips


def checked_host(address: str, *, is_trusted: bool) -> str:
    """Refuses an address that could never be sent to. Every request checks its host again."""
    scheme, host = _scheme_and_host(address)
    if not is_trusted:
        if scheme != "https":
            raise Refusal(_("The address must start with https://."), "address")
        try:
            with suppress(OSError):  # Its name may be about to exist.
                resolve(host, is_trusted=False)
        except NotPublic:
            message = _(
                "%(host)s is not on the public internet. Only the add_webhook command, "
                "on the server, can connect it."
            )
            raise Refusal(message % {"host": host}, "address") from None
    return host


def _scheme_and_host(address: str) -> tuple[str, str]:
    import httpx  # The parser that sends is the one that checks.

    if len(address) > LONGEST_ADDRESS:
        raise Refusal(_("This address is too long."), "address")
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(address)
        host = url.raw_host.decode()
        has_host = url.host and "%" not in host and len(host.encode("idna")) <= LONGEST_HOST
        has_port = url.port is None or 0 < url.port < 2**16
        if url.scheme in ("http", "https") and has_host and has_port:
            return url.scheme, host
    raise Refusal(_("Give a whole web address, such as https://example.org/hook."), "address")
