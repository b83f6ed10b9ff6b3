"""A message is plain text until the last moment, so no name can be read as Markdown or a ping."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

LONGEST_CONTENT = 2000
LONGEST_LABEL = 80
SUPPRESS_EMBEDS = 1 << 2
ACTION_ROW, BUTTON = 1, 2
# What can start formatting, a list, a quotation, a mention, an emoji or a link.
MARKUP = re.compile(r"[\\*_~|`#<>\[\]@]|^[-+]|[:.](?=\S)|(?<=\d)\.")


class Style(IntEnum):
    PLAIN = 2
    GREEN = 3
    RED = 4


@dataclass(frozen=True)
class Button:
    label: str
    custom_id: str
    style: Style = Style.PLAIN

    def as_json(self) -> dict[str, Any]:
        label = self.label[:LONGEST_LABEL]
        return {"type": BUTTON, "style": self.style, "label": label, "custom_id": self.custom_id}


@dataclass(frozen=True)
class Message:
    """`text` may have several lines. `title` stands above them, and the site's `url` below."""

    text: str
    url: str = ""
    buttons: Sequence[Button] = ()
    title: str = ""

    def as_json(self) -> dict[str, Any]:
        link = f"\n<{self.url}>" if self.url else ""
        title = [f"**{escape_markdown(' '.join(self.title.split()))}**"] if self.title else []
        lines = (escape_markdown(line.strip()) for line in self.text.splitlines())
        text = "\n".join([*title, *lines])
        row = {"type": ACTION_ROW, "components": [button.as_json() for button in self.buttons]}
        return {
            "content": _shortened(text, LONGEST_CONTENT - len(link)) + link,
            "allowed_mentions": {"parse": []},
            "components": [row] if self.buttons else [],
            "flags": SUPPRESS_EMBEDS,
        }


def escape_markdown(line: str) -> str:
    return MARKUP.sub(r"\\\g<0>", line)


def _shortened(text: str, length: int) -> str:
    """Counts an emoji as two characters, as Discord's own apps do."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * length:
        return text
    return units[: 2 * (length - 1)].decode("utf-16-le", "ignore").rstrip("\\") + "…"
