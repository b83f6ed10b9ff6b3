"""Tables that list players: with their starting ratings, their other names, or both."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.values import Numbers, read_flag, read_text, read_whole
from desk.imports.cells.words import INCIDENTS, UNRATED
from desk.imports.findings import PassedOver
from desk.imports.parsing.games import Reading
from desk.imports.parsing.names import WITH_RATING
from desk.imports.recognising.layouts import Layout
from ladder.access import may_change_player
from ladder.actions.starting_ratings import check_start
from ladder.models import Ladder, StartingRating
from players.models import Account
from players.spelling import tidy_name

LEAST_LARGE_RATING = 100


class Listed(NamedTuple):
    layout: Layout
    line: int
    mention: int
    aliases: list[str]
    start: StartingRating | None


def read_list(layout: Layout, ladder: Ladder, reading: Reading) -> Iterator[Listed]:
    resolver, alias_columns = reading.resolver, layout.all("alias")
    is_small = ladder.formula.start.rating < LEAST_LARGE_RATING
    read_rating = Numbers(layout.sample("rating"), small=is_small)
    for line, row in layout.rows():
        cells = {name: row[columns[0]] for name, columns in layout.columns.items()}
        if not any(cells.values()) or INCIDENTS(cells["player"]) == "total":
            continue
        try:
            is_ai = bool(read_flag(cells.get("ai", "")))
            mention, name = resolver.mention(cells["player"], cells.get("character", ""), is_ai)
            resolver.drops_ratings &= not WITH_RATING.fullmatch(name)
            texts = (text for at in alias_columns for text in re.split("[,;|\n]", row[at]))
            aliases = [tidy_name(text) for cell in texts if (text := read_text(cell.strip()))]
            start = None
            rating = None if UNRATED(told := cells.get("rating", "")) else read_rating(told)
            if rating or (rating == 0 and is_small):  # Otherwise 0 stands for none.
                deviation = Numbers(small=True)(cells.get("deviation", ""))
                games = read_whole(cells.get("games", "")) or 0
                start = StartingRating(rating=rating, deviation=deviation, games=games)
            elif told or not cells.keys() & {"alias", "character"}:
                text = _("%s has no rating, and starts at the ladder’s own.") % name
                reading.findings.add(findings.ODD, layout.sheet, line, text)
        except (Refusal, PassedOver) as error:
            reading.reject(layout.sheet, line, error)
        else:
            yield Listed(layout, line, mention, aliases, start)


def take_list(
    listed: list[Listed], ladder: Ladder, reading: Reading, by: Account | None
) -> list[StartingRating]:
    """Gives the resolver the aliases, and returns the starting ratings that the ladder lacks."""
    resolver = reading.resolver
    mentions = list(resolver.mentions)
    starts: dict[int, StartingRating] = {}
    for layout, line, mention, aliases, start in listed:
        try:
            name = resolver.name_of(mentions[mention])
            player = name.player
            resolver.check_character(mentions[mention], name)
            gives_names = player.pk > 0 and (aliases or name.pk < 0)
            if by and gives_names and not may_change_player(by, player):
                message = _("%s also plays on a ladder that you do not organise.")
                raise Refusal(message % player)
            if start:
                start.player = player
                check_start(ladder, start)
                if _values(starts.get(player.pk, start)) != _values(start):
                    raise Refusal(_("%s already has another rating in this list.") % player)
            resolver.add_aliases(player, aliases)
        except Refusal as refusal:
            reading.findings.add(findings.BAD, layout.sheet, line, refusal.message)
        else:
            resolver.listed.add(name.pk)
            starts |= {player.pk: start} if start else {}
    stored = {start.player_id: _values(start) for start in ladder.starts.all()} if starts else {}
    return [start for pk, start in starts.items() if stored.get(pk) != _values(start)]


def _values(start: StartingRating) -> tuple[float, float | None, int]:
    return start.rating, start.deviation, start.games
