"""Honours and records as the API gives them, and as the plainest reading of the games does."""

from collections import Counter, defaultdict
from itertools import groupby
from statistics import fmean

import pytest
from django.test import Client

from core.arrays import DAY, to_micros
from ladder.kinds.columns import Result
from ladder.models import Ladder
from ladder.ratings.changes import game_lines
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope
from tests.laureate.api.conftest import Api
from tournaments.final_places import final_places
from tournaments.models import Tournament


def assert_honours_are_right(ladder):
    assert records_shown(ladder) == pytest.approx(records_by_hand(ladder))
    assert roll_shown(ladder) == roll_by_hand(ladder)


def records_shown(ladder):
    reply = Api(Client()).get(f"ladders/{ladder.slug}/records/")
    assert not reply.pop("pending")
    return {name: record["value"] for name, record in reply.items() if record}


def records_by_hand(ladder):
    ladder = Ladder.objects.get(pk=ladder.pk)
    needed, idle = ladder.settings["established_games"], ladder.settings["idle_days"] * DAY
    games = Counter(dict(ladder.starts.values_list("player", "games")))
    found, runs, days, latest = defaultdict(list), Counter(), Counter(), {}
    leaders, then = [], 0
    played = ladder.games.counted().oldest_first().with_seats().select_related("ladder")
    for moment, group in groupby(game_lines(list(played)), lambda line: line.game.played_at):
        now, lines = to_micros(moment), [line for line in group if not line.game.unrated_label]
        for line in lines:
            seats = [(seat, change) for seat, change in line.seats if change.rated]
            found["biggest_upset"] += _gaps(seats, lambda pk: games[pk] >= needed)
            for seat, change in seats:
                pk = seat.player_id
                games[pk] += 1
                if change.result != Result.NONE:
                    runs[pk] = runs[pk] + 1 if change.result == Result.WIN else 0
                found["longest_run"] += [runs[pk]] * (runs[pk] > 1)
                if games[pk] >= needed:
                    found["highest_rating"].append(change.after)
                    latest[pk] = now, change.after
        if lines:
            days.update(dict.fromkeys(leaders, (now - then) / DAY))
            ranked = {pk: r for pk, (at, r) in latest.items() if not idle or now - at <= idle}
            leaders, then = [pk for pk in ranked if ranked[pk] == max(ranked.values())], now
    found["longest_at_number_one"] = [total for total in days.values() if total]
    return {name: max(values) for name, values in found.items() if values}


def _gaps(seats, is_established):
    sides, strengths = defaultdict(list), defaultdict(list)
    for seat, change in seats:
        sides[seat.side, change.result].append((seat.player_id, change.before))
    for (_side, result), members in sides.items():
        if all(is_established(pk) for pk, _rating in members):
            strengths[result].append(fmean(rating for _pk, rating in members))
    gaps = (lost - won for won in strengths[Result.WIN] for lost in strengths[Result.LOSS])
    return [gap for gap in gaps if gap > 1e-6]


def roll_shown(ladder):
    lines = Api(Client()).everything(f"ladders/{ladder.slug}/honours/", limit=4)
    return sorted((line["slug"], line["place"], line["player"]["id"]) for line in lines)


def roll_by_hand(ladder):
    ladder = Ladder.objects.get(pk=ladder.pk)
    places = [
        (tournament.slug, place, pk)
        for tournament in Tournament.objects.giving_titles().filter(ladder=ladder)
        for pk, place in final_places(tournament).items()
    ] + [
        (season.slug, row.rank, row.player.pk)
        for season in ladder.seasons.ended()
        for row in Leaderboard(Scope(ladder, season))[:]
    ]
    return sorted(line for line in places if line[1] in (1, 2, 3))
