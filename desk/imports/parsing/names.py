"""From the names in a file to players. Whoever is new has a negative id until it is stored."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.values import is_placeholder, quoted, read_text
from desk.imports.cells.words import INCIDENTS
from desk.imports.findings import PASSED, PassedOver
from desk.imports.parsing.seeds import without_seeds
from ladder.actions.ladder_names import LadderNames
from ladder.kinds.drafts import SeatDraft
from ladder.models import Ladder
from players.enrolment import check_further_name
from players.erased_names import match_erased
from players.lookup import QUALIFIED, find_name, match_names
from players.models import Name, Player
from players.spelling import loose_key, name_key, tidy_name

# A rating, a rank at go, or a seed in square brackets. For “Ann (2)”, see `seeds`.
WITH_RATING = re.compile(
    r"(?i)(.+?) ?[(\[](\d{3,4}[?P*]?|0|unr\.?|unrated|\d\d? ?(k|d|kyu|dan)|(?<=\[)\d\d?)[)\]]"
)
SURNAME_FIRST = re.compile(r"([^,()]+), ?(?![JS]r\b)([^,()]+)")
MOST_EARLY_LOOKUPS = 2000


def turned(text: str) -> str:
    """Harold Finch for "Finch, Harold". Nothing for other names."""
    return f"{found[2]} {found[1].strip()}" if (found := SURNAME_FIRST.fullmatch(text)) else ""


class WrittenName(NamedTuple):
    """Somebody as a row speaks of them."""

    text: str
    character: str = ""
    is_ai: bool = False


class NameResolver:
    """Names are collected while rows are read, and then looked up all at once."""

    def __init__(self, ladder: Ladder, choices: dict[str, str], turns: bool = False) -> None:
        self._here = LadderNames(ladder)
        self.choices = {name_key(text): meant for text, meant in choices.items() if meant}
        self.turns = turns  # Whether "Finch, Harold" is Harold Finch.
        self.drops_ratings = True  # Unless "Ann (1987)" comes from an export or a list of players.
        self.strays: dict[str, list[str]] = {}  # Winners who did not play, with who they may be.
        self.shortened: list[str] = []  # Names that lost their rating.
        self.mentions: dict[WrittenName, int] = {}
        self.names: list[Name] = []  # For each mention, once they are looked up.
        self.new_players: dict[int, Player] = {}
        self.new_names: dict[int, Name] = {}
        self.ambiguous: dict[int, list[Name]] = {}  # The candidates, by a stand-in's id.
        self.listed: set[int] = set()  # New names that are wanted even if no game uses them.
        self._matches: dict[str, list[Name]] = {}
        self._unseeded: dict[str, str] = {}
        self._mentioned: set[str] = set()
        self._by_key: dict[str, Name] = {}
        self._by_owner: dict[tuple[int, str], Name] = {}
        self._spellings: dict[str, str] = {}
        self._people: dict[str, int | str] = {}
        self._winners: list[int] = []
        self._ids = count(-1, -1)

    def mention(self, cell: str, character: str = "", is_ai: bool = False) -> tuple[int, str]:
        """The number that stands for the name until `look_up`, and the name."""
        if not (text := read_text(cell)):
            raise Refusal(_("A player’s name is missing."))
        if is_placeholder(cell):
            raise PassedOver(PASSED, _("%s names no player.") % quoted(cell))
        text = " ".join(text.split())
        for part in found.groups() if (found := QUALIFIED.fullmatch(text[:200])) else [text]:
            tidy_name(part)
        if found and self.drops_ratings and INCIDENTS(found[2]) in ("forfeit", "retired"):
            raise Refusal(_("Move the remark in %s to a column of its own.") % quoted(cell))
        character = read_text(character)
        mention = WrittenName(text, character and tidy_name(character), is_ai)
        return self.mentions.setdefault(mention, len(self.mentions)), text

    def person(self, text: str) -> int | str:
        """Equal for one player's spellings and aliases. For use before `look_up`."""
        if text not in self._people and len(self._people) < MOST_EARLY_LOOKUPS:
            if meant := self.choices.get(name_key(text)):
                self._winners.append(self.mention(text)[0])  # So that it becomes an alias.
            meant = meant or self._plainer(text) or text
            names = match_names([meant])[meant]
            self._people[text] = names[0].player_id if len(names) == 1 else loose_key(meant)
        return self._people.get(text, text)

    def _plainer(self, text: str) -> str:
        """The name without its rating or seed, or with its surname last. Nothing if it is plain."""
        if self.drops_ratings and (found := WITH_RATING.fullmatch(text)):
            return found[1]
        return self._unseeded.get(text) or (turned(text) if self.turns else "")

    def look_up(self, further: Iterable[str] = ()) -> None:
        texts = {text for said in self.mentions for text in (said.text, said.character) if text}
        if self.drops_ratings:
            self._unseeded = without_seeds({said.text for said in self.mentions})
        for _step in ("rating", "surname"):
            texts.update(filter(None, list(map(self._plainer, texts))))
        self._mentioned = set(map(name_key, texts)) if self.choices else set()
        texts.update(further, self.choices.values())
        self._matches = match_names(texts)
        for text, anonymous in match_erased(texts).items():
            self._matches[text] = [*self._matches[text], *anonymous]
        in_character = (self._matches[said.text] for said in self.mentions if said.character)
        self._here.joining = {names[0].player_id for names in in_character if len(names) == 1}

    def resolve(self, seats: Iterable[SeatDraft] = ()) -> None:
        """A new player takes the spelling that most of these seats have."""
        texts = [self._plainer(said.text) or said.text for said in self.mentions]
        if len(set(map(loose_key, texts))) < len(set(texts)):
            counts = Counter(texts[seat.name_id] for seat in seats)
            ranks = {text: (-n, text.islower() or text.isupper()) for text, n in counts.items()}
            for text in sorted(ranks, key=ranks.__getitem__):
                self._spellings.setdefault(loose_key(text), text)
        self.names = [self.name_of(mention) for mention in self.mentions]
        self.listed.update(self.names[number].pk for number in self._winners)

    def name_of(self, mention: WrittenName) -> Name:
        name = self._by_key.get(key := name_key(mention.text)) or self._find(mention.text)
        self._by_key[key] = name
        if name.player_id < 0:
            name.player.is_ai |= mention.is_ai
        if not mention.character or name.player.is_erased:
            return name
        return self._name_for(name.player, mention.character, Name.Kind.CHARACTER)

    def add_aliases(self, player: Player, texts: list[str]) -> None:
        """All of them or none. Later mentions of these texts then mean this player."""
        texts = [] if player.is_erased else texts
        for text in texts:
            self._check_further(player, text, Name.Kind.ALIAS)
        for text in texts:
            name = self._name_for(player, text, Name.Kind.ALIAS)
            self.listed.add(name.pk)
            if len(self._matches[text]) < 2:
                self._by_key[name_key(text) if self._matches[text] else loose_key(text)] = name

    def check_character(self, said: WrittenName, name: Name) -> None:
        if said.character and name.pk < 0 and name.kind == Name.Kind.CHARACTER:
            self._check_further(name.player, said.character, name.kind)

    def _check_further(self, player: Player, text: str, kind: str) -> None:
        known = self._by_key.get(name_key(text))
        holders = [*self._matches[text], *([known] if known else [])]
        if all(held.player != player for held in holders):
            check_further_name(
                Name.spelled(text, player, kind), (h for h in holders if not h.player.is_erased)
            )

    def _find(self, text: str) -> Name:
        matches = self._matches[text]
        if meant := self.choices.pop(name_key(text), ""):
            # They may be a newcomer themselves, from another row.
            is_known = name_key(meant) in self._mentioned or meant == turned(text)
            is_new = is_known and not self._matches[meant]
            name = self.name_of(WrittenName(meant)) if is_new else find_name(meant)
            if matches or name.player.is_erased:
                return next((own for own in matches if own.player == name.player), name)
            return self._name_for(name.player, text, Name.Kind.ALIAS)
        if len(matches := self._here.narrowed(text, matches)) == 1:
            return matches[0]
        if not matches and (plainer := self._plainer(text)):
            self.shortened += (
                [text] if WITH_RATING.fullmatch(text) or text in self._unseeded else []
            )
            return self.name_of(WrittenName(plainer))

        found = QUALIFIED.fullmatch(text := self._spellings.get(loose_key(text), text))
        parts = [tidy_name(part) for part in (found.groups() if found else [text])]
        player = Player(pk=next(self._ids), name=parts[0], qualifier="".join(parts[1:]))
        player.key = name_key(str(player))
        key = loose_key(player.key)
        if twin := self._by_key.get(key):  # As "Ann(Oslo)" is of "Ann (Oslo)".
            return twin
        self.new_players[player.pk] = player
        if matches:
            self.ambiguous[player.pk] = matches
        return self._by_key.setdefault(key, self._name_for(player, player.name, Name.Kind.MAIN))

    def _name_for(self, player: Player, text: str, kind: str) -> Name:
        if (place := (player.pk, loose_key(text))) not in self._by_owner:
            matches = self._matches.get(text, ())
            name = next((own for own in matches if own.player_id == player.pk), None)
            if name is None:
                name = Name.spelled(tidy_name(text), player, kind)
                name.pk = next(self._ids)
                self.new_names[name.pk] = name
            self._by_owner[place] = name
        return self._by_owner[place]

    def seat(self, seats: Iterable[SeatDraft]) -> None:
        """Puts players in the seats, in place of the numbers of their mentions."""
        ids = [(name.player_id, name.pk) for name in self.names]
        for seat in seats:
            if seat.player_id:
                continue  # It is shared with an earlier game.
            seat.player_id, seat.name_id = ids[seat.name_id]
            if seat.handover_name_id is not None:
                seat.handover_name_id = ids[seat.handover_name_id][1]

    def refused(self) -> dict[int, str]:
        """Why no game can be played under some of the mentions, by their numbers."""
        reasons = {}
        for number, (said, name) in enumerate(zip(self.mentions, self.names, strict=True)):
            try:
                if said.is_ai and not name.player.is_ai:
                    raise Refusal(_("%s is a person on this site, not an AI player.") % said.text)
                self.check_character(said, name)
            except Refusal as refusal:
                reasons[number] = refusal.message
        return reasons

    def keep(self, name_ids: set[int]) -> None:
        """Forgets the new players and names that are not needed for these names."""
        wanted = {pk for pk in name_ids | self.listed if pk < 0}
        players = {self.new_names[pk].player_id for pk in wanted}
        self.new_players = {pk: new for pk, new in self.new_players.items() if pk in players}
        self.ambiguous = {pk: names for pk, names in self.ambiguous.items() if pk in players}
        self.new_names = {
            pk: name
            for pk, name in self.new_names.items()
            if pk in wanted or (name.kind == Name.Kind.MAIN and name.player_id in players)
        }
