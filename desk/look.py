"""The club's own logo, accent colour and welcome."""

import io
import re
from collections.abc import Iterator
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _, ngettext
from PIL import Image, ImageOps

from core.refusals import Conflict, Refusal
from core.stock_phrases import ERASED
from core.words import gettext_noop
from ladder.events.base import Audience, Difference, Event, plain
from ladder.events.journal import changing
from ladder.models import Actor, Change
from players.accents import USUAL_ACCENT
from players.models import Account, Club, Logo
from players.models.club import LONGEST_WELCOME

MOST_MEGABYTES = 5
MOST_MEGAPIXELS = 25
LOGO_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
LOGO_SIZE = (720, 288)  # Three times what the home page shows, for phones.

Look = dict[str, Any]  # The club's `logo_id`, `accent` and `welcome`.


class LookChanged(Event):
    action = "site.look"
    title = gettext_noop("Changed the site’s logo, colour or welcome")
    audience = Audience.ORGANISERS
    before: Look
    after: Look

    def differences(self) -> Iterator[Difference]:
        labels = {"logo_id": _("Logo"), "accent": _("Accent colour"), "welcome": _("Welcome")}
        for name in self.after:
            values = self.before[name], self.after[name]
            shown = (Logo(pk=value) if isinstance(value, int) else value for value in values)
            yield Difference(labels[name], *map(plain, shown))

    def may_undo(self, account: Account) -> bool:
        return account.is_superuser

    def undo(self, by: Actor, reason: str) -> Change:
        if (now := look_of(Club.current())) | self.after != now:
            raise Conflict(_("It has been changed again since. Undo the later change first."))
        return change_look(self.before, by=by, reason=reason)


def look_of(club: Club) -> Look:
    return {"logo_id": club.logo_id, "accent": club.accent, "welcome": club.welcome}


def change_look(look: Look, *, by: Actor, reason: str = "") -> Change:
    """Changes the parts given, and leaves the rest."""
    with changing(by, reason) as journal:
        old = look_of(Club.current())
        new = _cleaned(old | look)
        after = {name: value for name, value in new.items() if value != old[name]}
        if not after:
            raise Refusal(_("Nothing has changed."))
        Club.objects.update_or_create(defaults=after)
        return journal.log(LookChanged(before={name: old[name] for name in after}, after=after))


def _cleaned(look: Look) -> Look:
    accent, welcome = look["accent"].lower(), "\n".join(look["welcome"].strip().splitlines())
    if not re.fullmatch("(#[0-9a-f]{6})?", accent):
        raise Refusal(_("Write the colour like this: %s.") % USUAL_ACCENT, "accent")
    if len(welcome) > LONGEST_WELCOME:
        message = ngettext(
            "The welcome can have at most %(most)d character, and this has %(count)d.",
            "The welcome can have at most %(most)d characters, and this has %(count)d.",
            LONGEST_WELCOME,
        )
        raise Refusal(message % {"most": LONGEST_WELCOME, "count": len(welcome)}, "welcome")
    return look | {"accent": "" if accent == USUAL_ACCENT else accent, "welcome": welcome}


def store_logo(file: "File[bytes]") -> Logo:
    """Only the pixels are kept, so nothing else that the file holds is ever served."""
    if file.size > MOST_MEGABYTES * 2**20:
        raise Refusal(_("A logo’s file can have at most %d MB.") % MOST_MEGABYTES, "logo")
    try:
        with Image.open(file, formats=LOGO_FORMATS) as opened:
            if opened.width * opened.height > MOST_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        message = ngettext(
            "A logo can have at most %d megapixel. Make it smaller first.",
            "A logo can have at most %d megapixels. Make it smaller first.",
            MOST_MEGAPIXELS,
        )
        raise Refusal(message % MOST_MEGAPIXELS, "logo") from None
    except (OSError, ValueError, SyntaxError):  # Pillow raises the last for some broken files.
        message = _("This file cannot be read as a PNG, JPEG, WebP or GIF picture.")
        raise Refusal(message, "logo") from None
    image.thumbnail(LOGO_SIZE)
    image.info.clear()
    image.save(png := io.BytesIO(), "PNG")
    return Logo.objects.create(image=png.getvalue())


def blank_welcomes(names: re.Pattern[str]) -> None:
    """The log's copies are blanked alike, so that an undo still fits and brings no name back."""

    def blanked(text: str) -> str:
        return names.sub(ERASED, text)[:LONGEST_WELCOME].rstrip()

    Club.objects.update(welcome=blanked(Club.current().welcome))
    for change in Change.objects.filter(action=LookChanged.action):
        if "welcome" in change.details["after"]:
            for state in change.details.values():
                state["welcome"] = blanked(state["welcome"])
            change.save(update_fields=["details"])
