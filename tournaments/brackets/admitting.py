"""Finding a new game its match in a bracket, which gives it its round and its length."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from core.bulk import id_list
from core.refusals import Conflict, Refusal, blaming
from ladder.kinds.checks import GameChecker
from ladder.kinds.drafts import GameDraft
from tournaments.brackets.following import no_draws
from tournaments.brackets.playing import Bracket, Match
from tournaments.brackets.reading import result_of
from tournaments.models import Tournament
from tournaments.teams import captains_in


def admit_to_brackets(drafts: Sequence[GameDraft], *, must_fit: bool = True) -> None:
    """Takes checked games, of which some may settle matches that others lead to.

    Unless they `must_fit`, games that have no match are let through, and count for none.
    """
    named = set(filter(None, {draft.tournament_id for draft in drafts}))
    found = Tournament.objects.with_brackets().filter(pk__in=id_list(named))
    tournaments = {each.pk: each for each in found.select_related("ladder")} if named else {}
    grouped: dict[int, dict[int, GameDraft]] = defaultdict(dict)
    for index, draft in enumerate(drafts if tournaments else ()):
        if draft.tournament_id in tournaments:
            grouped[draft.tournament_id][index] = draft
    for pk, own in grouped.items():
        _admit(tournaments[pk], own, must_fit)


def _admit(tournament: Tournament, drafts: dict[int, GameDraft], must_fit: bool) -> None:
    for index, draft in drafts.items():
        if draft.outcome == "draw" and not draft.neither_came:
            with blaming(game=index):
                raise no_draws()
    if not (before := tournament.rules.bracket(tournament)):
        return
    captains = captains_in(tournament)
    # Negative ids, which no stored game has.
    new = {index: result_of(draft, ~index, captains) for index, draft in drafts.items()}
    after = replace(before, results=[*before.results, *new.values()])
    displaces = not before.games.keys() <= after.games.keys()
    for index, draft in drafts.items():
        with blaming(game=index):
            match = after.games.get(~index)
            if match and not displaces:
                draft.round = match.plan.number
                give_length(tournament, draft, tournament.lengths.get(match.plan.key))
            elif must_fit and not (match and _is_open(before, match)):
                raise _without_a_match(tournament, before, draft, new[index].players)


def _is_open(bracket: Bracket, match: Match) -> bool:
    """Then it is another of the new games that is at fault."""
    return any(each.number == match.number and not each.is_decided for each in bracket)


def give_length(tournament: Tournament, draft: GameDraft, length: int | None) -> None:
    """A game takes the length of its round, and its score has to go with that."""
    if not length or draft.neither_came:
        return
    kind = tournament.ladder.kind
    if draft.length not in (None, length):
        message = _("%(round)s: matches are “%(match)s”. Give that length, or none.")
        name = tournament.round_name(draft.round or 0)
        words = {"round": name, "match": kind.match_rules.in_words(length)}
        raise Refusal(message % words, "length")
    draft.length = length
    GameChecker(kind, timezone.localtime()).check(draft)


def _without_a_match(
    tournament: Tournament, bracket: Bracket, draft: GameDraft, players: frozenset[int]
) -> Refusal:
    theirs = [match for match in bracket if set(match.players) == players]
    words: dict[str, object] = {"one": draft.seats[0].label, "other": draft.seats[-1].label}
    if not theirs:
        message = _("%(one)s and %(other)s have no match in the bracket of %(tournament)s.")
        return Refusal(message % (words | {"tournament": tournament}), "tournament")
    match = next((each for each in theirs if each.plan.number == draft.round), theirs[-1])
    if match.game:
        message = _("The match of %(one)s and %(other)s has its result already: game %(game)d.")
        return Conflict(message % (words | {"game": match.game}))
    if match.is_walkover:
        message = _("%(one)s or %(other)s has withdrawn, and the bracket has moved on since.")
        return Conflict(message % words)
    if draft.round in (None, match.plan.number):
        return Refusal(_("Two of these games are for the match of %(one)s and %(other)s.") % words)
    message = _("%(one)s and %(other)s meet in round %(number)d (%(name)s).")
    place = {"number": match.plan.number, "name": bracket.round_names[match.plan.number]}
    return Refusal(message % (words | place), "round")
