"""Finding a new game its match in a bracket, which gives it its round and its length."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from core.bulk import id_list
from core.refusals import Conflict, Refusal, blaming
from ladder.kinds.base import side_names
from ladder.kinds.checks import GameChecker
from ladder.kinds.drafts import GameDraft
from tournaments.brackets.following import no_draws
from tournaments.brackets.playing import Bracket, Match, Played
from tournaments.brackets.reading import result_of
from tournaments.models import Tournament
from tournaments.teams import captains_in


def admit_to_brackets(drafts: Sequence[GameDraft], *, must_fit: bool = True) -> None:
    """Takes checked games, of which some may settle matches that others lead to.

    Unless they `must_fit`, nothing is refused: a file says what happened, draws and all.
    """
    if not (named := set(filter(None, {draft.tournament_id for draft in drafts}))):
        return
    found = Tournament.objects.with_brackets().filter(pk__in=id_list(named))
    tournaments = {each.pk: each for each in found.select_related("ladder")}
    grouped: dict[int, dict[int, GameDraft]] = defaultdict(dict)
    for index, draft in enumerate(drafts if tournaments else ()):
        if draft.tournament_id in tournaments:
            grouped[draft.tournament_id][index] = draft
    for pk, own in grouped.items():
        _admit(tournaments[pk], own, must_fit)


def _admit(tournament: Tournament, drafts: dict[int, GameDraft], must_fit: bool) -> None:
    drawn = {i for i, draft in drafts.items() if draft.outcome == "draw" and not draft.neither_came}
    if drawn and must_fit:
        with blaming(game=min(drawn)):
            raise no_draws()
    if not (before := tournament.rules.bracket(tournament)):
        return
    captains = captains_in(tournament)
    # With negative ids, which no stored game has.
    new = {i: result_of(draft, ~i, captains) for i, draft in drafts.items() if i not in drawn}
    after = replace(before, results=[*before.results, *new.values()])
    # A game for a match that was a walkover may undo what has been played since.
    is_harmless = before.games.keys() <= after.games.keys()
    still_open = {match.number for match in before if not match.is_decided}
    for index, result in new.items():
        with blaming(game=index), nullcontext() if must_fit else suppress(Refusal):
            match, draft = after.games.get(result.game), drafts[index]
            if not match or not (is_harmless or match.number in still_open):
                raise _without_a_match(tournament, after if is_harmless else before, draft, result)
            draft.round = match.plan.number
            _give_length(tournament, draft, match)


def _give_length(tournament: Tournament, draft: GameDraft, match: Match) -> None:
    """A game takes the length of its round, and its score has to go with that."""
    length, kind = tournament.lengths.get(match.plan.key), tournament.ladder.kind
    if not length or draft.neither_came:
        return
    if draft.length not in (None, length):
        message = _("%(round)s: each match is %(match)s. Give that length, or none.")
        name = tournament.round_name(match.plan.number)
        words = {"round": name, "match": kind.match_rules.in_words(length)}
        raise Refusal(message % words, "length")
    GameChecker(kind, timezone.localtime()).check(replace(draft, length=length))
    draft.length = length


def _without_a_match(
    tournament: Tournament, bracket: Bracket, draft: GameDraft, result: Played
) -> Refusal:
    theirs = [match for match in bracket if set(match.players) == result.players]
    words: dict[str, object] = {"one": side_names(draft, 1), "other": side_names(draft, 2)}
    if not theirs:
        message = _("%(one)s and %(other)s have no match in the bracket of %(tournament)s.")
        return Refusal(message % (words | {"tournament": tournament}), "tournament")
    match = next((each for each in theirs if each.plan.number == draft.round), theirs[-1])
    if match.is_walkover:
        message = _("%(one)s or %(other)s has withdrawn, and the bracket has moved on since.")
        return Conflict(message % words)
    if match.game is None:
        message = _("%(one)s and %(other)s meet in round %(number)d (%(name)s).")
        place = {"number": match.plan.number, "name": bracket.round_names[match.plan.number]}
        return Refusal(message % (words | place), "round")
    if match.game < 0:
        return Refusal(_("Two of these games are for the match of %(one)s and %(other)s.") % words)
    message = _("The match of %(one)s and %(other)s has its result already: game %(game)d.")
    return Conflict(message % (words | {"game": match.game}))
