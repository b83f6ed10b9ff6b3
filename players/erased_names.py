"""Recognising an erased player in an old sheet, without keeping any of their names."""

import hmac
import secrets
from collections import defaultdict
from collections.abc import Iterable

from players.models import ErasedName, Name, Player
from players.spelling import keys_like, name_key


def _digest(secret: str, text: str) -> str:
    return hmac.new(secret.encode(), name_key(text).encode(), "sha256").hexdigest()


def note_erased(player: Player, texts: Iterable[str]) -> None:
    """Call this within `write_lock`, so that the site has one secret."""
    secret = ErasedName.objects.values_list("secret", flat=True).first() or secrets.token_hex(32)
    ErasedName.objects.bulk_create(
        ErasedName(player=player, secret=secret, digest=digest)
        for digest in sorted({_digest(secret, text) for text in texts})
    )


def match_erased(texts: Iterable[str]) -> dict[str, list[Name]]:
    """For those texts that erased players were once called, the anonymous names they have now.

    This is for imports alone. Anywhere else it would tell who an anonymous player was, and keep
    a newcomer from having the same name.
    """
    erased = ErasedName.objects.values_list("secret", "digest", "player")
    bearers: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for secret, digest, player_id in erased:
        bearers[secret][digest].append(player_id)
    anonymous = Name.objects.filter(player__is_erased=True, kind=Name.Kind.MAIN)
    names = {name.player_id: name for name in anonymous.select_related("player")} if bearers else {}

    found = defaultdict(list)
    for text in set(texts):
        for secret, known in bearers.items():
            digests = (_digest(secret, key) for key in keys_like(text))
            for player_id in sorted({pk for digest in digests for pk in known.get(digest, ())}):
                found[text].append(names[player_id])
    return dict(found)
