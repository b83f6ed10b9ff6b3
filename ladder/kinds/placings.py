"""Any number of sides, each a player or a team, that finish in an order."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from core.arrays import Flags, Ints
from core.refusals import Refusal
from core.words import gettext as _, gettext_noop, ngettext
from ladder.kinds.base import Kind, Team, side_names
from ladder.kinds.columns import GameColumns, Result
from ladder.kinds.drafts import MOST_SEATS, GameDraft
from ladder.kinds.fields import NOTE, PICK, Field
from ladder.kinds.matches import LENGTH
from ladder.kinds.queue_settings import QUEUE_SETTINGS, SIDES, TEAM_SIZE
from ladder.kinds.two_sides import FIRST, SCORE, shown_scores, side_scores
from ladder.settings import Setting

PLACE = Field("place", gettext_noop("Place"), int, 1, 30_000, is_rated=True)
# A game of two sides may come with its outcome in place of its places.
PLACES_BY_OUTCOME = {"side1": {1: 1, 2: 2}, "side2": {1: 2, 2: 1}, "draw": {1: 1, 2: 1}}
MOST_WINNERS_NAMED = 3
# Added to the place in a history, so that only such games are searched for partners.
IN_A_TEAM = 256


def ranked(marks: dict[int, float]) -> dict[int, int]:
    """By side, its place when the lowest mark comes first. Equals share one: 1, 2, 2, 4."""
    order = sorted(marks.values())
    return {side: bisect_left(order, mark) + 1 for side, mark in marks.items()}


def places_of(game: GameDraft) -> dict[int, int]:
    """By side, for the sides that have one."""
    return {seat.side: seat.place for seat in game.seats if seat.place}


def has_teams(game: GameDraft) -> bool:
    return len({seat.side for seat in game.seats}) < len(game.seats)


class Placings(Kind):
    key = "placings"
    two_sided = False
    has_places = True
    has_queue = True
    usual_table = 4
    teams = (Team(gettext_noop("Player"), {}, 4),)
    outcomes = {"finished": gettext_noop("Finished")}
    game_fields = (FIRST, replace(LENGTH, is_rated=False), NOTE)
    seat_fields = (PLACE, replace(SCORE, is_rated=True), PICK)
    record_title = gettext_noop("First places")
    result_words = Kind.result_words | {
        Result.WIN: (gettext_noop("1"), gettext_noop("First")),
        Result.DRAW: ("=", gettext_noop("All level")),
        Result.LOSS: ("–", gettext_noop("Not first")),
    }
    own_settings = (
        Setting("lower_score_wins", gettext_noop("The lower score wins"), False, type=bool),
        *QUEUE_SETTINGS,
        SIDES,
        TEAM_SIZE,
    )

    def check(self, game: GameDraft) -> None:
        number_sides(game)
        scores = side_scores(game.seats)
        places = self._places(game)
        for seat in game.seats:
            seat.place, seat.score = places[seat.side], scores.get(seat.side)
        if game.first and game.first not in places:
            raise Refusal(_("Side %d has no player.") % game.first, "first")
        game.outcome = "finished"

    def places_by_scores(self, game: GameDraft) -> dict[int, int]:
        """Nothing, unless every side has a score."""
        scores, sign = side_scores(game.seats), 1 if self.lower_score_wins else -1
        if any(seat.side not in scores for seat in game.seats):
            return {}
        return ranked({side: sign * score for side, score in scores.items()})

    def check_rescored(self, old: GameDraft, new: GameDraft) -> None:
        new = replace(new, seats=[replace(seat) for seat in new.seats])
        number_sides(new)
        given, suggested = places_of(new), self.places_by_scores(new)
        if not given or not suggested or suggested == ranked(dict(given)):
            return
        was, would_be = _by_player(old, places_of(old)), _by_player(new, suggested)
        is_kept = all(was.get(pk, place) == place for pk, place in _by_player(new, given).items())
        if is_kept and would_be != _by_player(old, self.places_by_scores(old)):
            message = _("The new scores suggest other places. Change, clear or confirm the places.")
            raise Refusal(message, "seats")

    def _places(self, game: GameDraft) -> dict[int, int]:
        given = places_of(game)
        if game.outcome not in ("", *self.outcomes):
            told = PLACES_BY_OUTCOME.get(game.outcome, {})
            if told.keys() != {seat.side for seat in game.seats}:
                raise Refusal(_("Give each side’s place or score, not an outcome."), "outcome")
            if given and ranked(dict(given)) != told:
                raise Refusal(_("The outcome does not go with the places."), "outcome")
            return told
        places, scores = given or self.places_by_scores(game), side_scores(game.seats)
        for index, seat in enumerate(game.seats):
            if seat.place and seat.place != given[seat.side]:
                message = _("%s has another place than the rest of their team.")
                raise Refusal(message % seat.label, "place", index)
            if given and seat.side not in given:
                raise Refusal(
                    _("%s needs a place, as the others have.") % seat.label, "place", index
                )
            if not places and seat.side not in scores:
                raise Refusal(_("%s needs a place or a score.") % seat.label, "place", index)
        return ranked(dict(places))

    def headline(self, game: GameDraft) -> str:
        places, scores = places_of(game), side_scores(game.seats)
        order = sorted(places, key=lambda side: (places[side], side))
        winners = [side_names(game, side) for side in order if places[side] == 1]
        if len(order) == 2:
            sides = {"winner": side_names(game, order[0]), "loser": side_names(game, order[1])}
            is_drawn = len(winners) == 2
            line = (
                _("%(winner)s drew with %(loser)s") if is_drawn else _("%(winner)s beat %(loser)s")
            )
            score = shown_scores(map(scores.__getitem__, order)) if len(scores) == 2 else ""
            return ", ".join(filter(None, [line % sides, score]))
        told = {"winners": ", ".join(winners), "count": len(winners), "sides": len(order)}
        if len(winners) > MOST_WINNERS_NAMED:
            return (
                ngettext(
                    "%(count)d of %(sides)d shared first place",
                    "%(count)d of %(sides)d shared first place",
                    len(winners),
                )
                % told
            )
        if len(winners) > 1:
            return _("%(winners)s shared first place of %(sides)d") % told
        return _("%(winners)s came first of %(sides)d") % told

    def possible_results(self, game: GameDraft) -> Iterator[tuple[str, GameDraft]]:
        """Each side coming first, with the others level."""
        game = replace(game, seats=[replace(seat, score=None) for seat in game.seats], outcome="")
        number_sides(game)
        for winner in dict.fromkeys(seat.side for seat in game.seats):
            seats = [replace(seat, place=1 if seat.side == winner else 2) for seat in game.seats]
            ended = replace(game, seats=seats)
            self.check(ended)
            yield self.headline(ended), ended

    def goes_against_scores(self, game: GameDraft) -> bool:
        """Whether a side finished behind one that it outscored."""
        places, by_scores = places_of(game), self.places_by_scores(game)
        order = sorted((place, places.get(side, 0)) for side, place in by_scores.items())
        return any(one[1] > later[1] for one, later in pairwise(order))

    def results(self, games: GameColumns) -> Ints:
        is_first = games.place == 1
        is_shared_by_all = games.per_seat(games.per_game(~is_first) == 0)
        results = np.where(is_first, np.int8(Result.WIN), np.int8(Result.LOSS))
        return np.where(is_shared_by_all, np.int8(Result.DRAW), results)

    def merits(self, games: GameColumns, results: Ints) -> Ints:
        return MOST_SEATS - games.place

    def played_as(self, games: GameColumns) -> Ints:
        """Stored seats come in order of side, so partners are neighbours."""
        follows_partner = np.append(np.diff(games.side, prepend=0) == 0, False)
        follows_partner[games.bounds] = False
        return games.place + IN_A_TEAM * (follows_partner[:-1] | follows_partner[1:])

    @property
    def record_heading(self) -> str:
        return _("Firsts")

    def record_in_words(self, wins: int, draws: int, losses: int) -> str:
        """Second of 200 is no loss, so only first places are counted, shared or not."""
        counts = {"firsts": wins + draws, "games": wins + draws + losses}
        return _("%(firsts)d of %(games)d") % counts

    def had_partners(self, parts: Ints) -> Flags:
        return parts >= IN_A_TEAM

    def places_in(self, parts: Ints) -> Ints:
        return parts % IN_A_TEAM


def _by_player(game: GameDraft, places: dict[int, int]) -> dict[int, int]:
    return {seat.player_id: places[seat.side] for seat in game.seats if seat.side in places}


def number_sides(game: GameDraft) -> None:
    """A seat without a side is a side of its own."""
    taken = {seat.side for seat in game.seats}
    free = (side for side in count(1) if side not in taken)
    for index, seat in enumerate(game.seats):
        seat.side = seat.side or next(free)
        if not 1 <= seat.side <= MOST_SEATS:
            message = _("%(name)s must be on a side from 1 to %(most)d.")
            raise Refusal(message % {"name": seat.label, "most": MOST_SEATS}, "side", index)
    if len({seat.side for seat in game.seats}) < 2:
        raise Refusal(_("A game needs at least two sides."), "seats")
