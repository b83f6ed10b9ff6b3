"""Divisions and groups, the next event, a closing knockout, and fixed teams."""

from collections.abc import Sequence
from itertools import chain

from django.utils.translation import gettext as _, ngettext
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Refusal
from ladder.models import ApiKey
from laureate.api.callers import caller
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing
from laureate.api.fields import (
    Body,
    NameOrId,
    Output,
    PlayerParameter,
    Query,
    Text,
    Values,
    confirm_field,
    whole,
)
from laureate.api.finding import own_tournament, player_asked_for, players_given, tournament_at
from laureate.api.resources.game_requests import create_players_field
from laureate.api.resources.replies import PlayerSerializer
from laureate.api.resources.tournaments import TeamSerializer, TournamentSerializer
from laureate.api.retries import MentionField
from players.models import Player
from tournaments.actions import LONGEST_NAME
from tournaments.formats import BRACKETS, DIVIDED, FORMATS
from tournaments.leagues import dealing, promotion, stages
from tournaments.leagues.actions import pair_divisions
from tournaments.leagues.dealing import MOST_DIVISIONS, Lineup
from tournaments.leagues.overviews import Overview
from tournaments.models import LONGEST_TEAM_NAME, MOST_ENTRIES, Tournament
from tournaments.sizes import LARGEST_TEAM, MOST_MOVERS
from tournaments.teams import Team, captain_for
from tournaments.teams.actions import enter_team


def _lineup_field() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.ListField(child=NameOrId(), max_length=MOST_ENTRIES),
        required=False,
        min_length=1,
        max_length=MOST_DIVISIONS,
        help_text="The players of each, from the top. Any member stands for a fixed team.",
    )


class DivisionSerializer(Output):
    slug = serializers.CharField(source="tournament.slug", help_text="It is a tournament itself.")
    label = serializers.CharField(source="tournament.label")  # type: ignore[assignment]
    is_finished = serializers.BooleanField()
    players = PlayerSerializer(many=True, help_text="In order of place. For teams, the captains.")


class DivisionsSerializer(Output):
    results = DivisionSerializer(many=True)
    waiting = PlayerSerializer(many=True, help_text="Entered, but in no division.")


class DealSerializer(Body):
    kind = serializers.ChoiceField(list(DIVIDED), required=False, help_text="`divisions` at first.")
    count = whole(MOST_DIVISIONS, 1, required=False, help_text="Deals the entrants by rating.")
    divisions = _lineup_field()
    format = serializers.ChoiceField(
        list(FORMATS), required=False, help_text="Of new divisions. Defaults to the event's."
    )
    movers = whole(MOST_MOVERS, required=False)
    create_players = create_players_field()
    confirm = confirm_field()


class MovingQuery(Query):
    movers = whole(MOST_MOVERS, required=False, help_text="Defaults to the event's.")
    leaver = serializers.ListField(child=PlayerParameter(), required=False, max_length=MOST_ENTRIES)
    newcomer = serializers.ListField(
        child=PlayerParameter(), required=False, max_length=MOST_ENTRIES
    )


class ProposalSerializer(Output):
    starts_on = serializers.DateField()
    ends_on = serializers.DateField()
    divisions = serializers.ListField(child=PlayerSerializer(many=True))


class NextSerializer(Body):
    name = Text("Defaults to this one's.", max_length=LONGEST_NAME, required=False)
    starts_on = serializers.DateField(required=False, help_text="Defaults to the day after.")
    ends_on = serializers.DateField(required=False, help_text="Defaults to the same length.")
    movers = whole(MOST_MOVERS, required=False, help_text="Defaults to the event's.")
    leavers = serializers.ListField(child=NameOrId(), required=False, max_length=MOST_ENTRIES)
    newcomers = serializers.ListField(child=NameOrId(), required=False, max_length=MOST_ENTRIES)
    divisions = _lineup_field()
    create_players = create_players_field()


class NewKnockoutSerializer(Body):
    qualifiers = whole(MOST_ENTRIES, 1, help_text="From each group, or from the one table.")
    format = serializers.ChoiceField(BRACKETS, required=False)
    third_place = serializers.BooleanField(required=False)
    confirm = confirm_field()


class KnockoutSerializer(Output):
    slug = serializers.CharField(help_text="It is a tournament itself.")
    qualifiers = serializers.IntegerField()
    seeds = PlayerSerializer(many=True)
    is_outdated = serializers.BooleanField(
        help_text="It has begun, and the tables would now give other players or seeds."
    )
    would_qualify = PlayerSerializer(many=True)
    would_not_qualify = PlayerSerializer(many=True)


class TeamsSerializer(Output):
    results = TeamSerializer(many=True)


class EnteredTeamSerializer(TeamSerializer):
    name = MentionField("team_label", source="entry", help_text="Its own, or else its players'.")


class NewTeamSerializer(Body):
    players = serializers.ListField(child=NameOrId(), max_length=LARGEST_TEAM)
    name = Text(max_length=LONGEST_TEAM_NAME, required=False, allow_blank=True)
    create_players = create_players_field()


def _given_lineup(key: ApiKey, event: Tournament, values: Values) -> list[list[Player]]:
    if sum(map(len, values["divisions"])) > MOST_ENTRIES:
        raise Refusal(
            ngettext(
                "A tournament takes at most %d entry.",
                "A tournament takes at most %d entries.",
                MOST_ENTRIES,
            )
            % MOST_ENTRIES,
            "divisions",
        )
    create = values.get("create_players", False)
    return [
        players_given(given, f"divisions[{index}]", key, event.ladder, create=create)
        for index, given in enumerate(values["divisions"])
    ]


def _players(lineup: Lineup) -> list[list[Player]]:
    players = Player.objects.in_bulk(chain(*lineup))
    return [[players[pk] for pk in ids] for ids in lineup]


def _captains(entrants: Sequence[Team | Player | None]) -> list[Player | None]:
    return [each.captain if isinstance(each, Team) else each for each in entrants]


def _divisions(slug: str) -> Values:
    overview = Overview(tournament_at(slug))
    players = _players([schedule.table.ranking for schedule in overview.divisions])
    results = [
        {"tournament": schedule.tournament, "is_finished": schedule.is_finished, "players": own}
        for schedule, own in zip(overview.divisions, players, strict=True)
    ]
    return {"results": results, "waiting": _captains(overview.waiting) if results else []}


class EventDivisions(Endpoint):
    @reads("list_divisions", DivisionsSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List an event's divisions or groups."""
        return _divisions(slug)

    @writes("deal_divisions", DivisionsSerializer, DealSerializer)
    def put(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Deal an event into divisions or groups, or change who plays where.

        Give `count` to deal the entrants by rating, or `divisions` to deal by hand.
        """
        event = own_tournament(key, slug)
        if ("count" in values) == ("divisions" in values):
            raise Refusal(_("Give either “count” or “divisions”."), "count")
        kind = values.get("kind", dealing.kind_of(event))
        if "count" in values:
            divisions = _players(dealing.deal_by_rating(event, kind, values["count"]))
        else:
            divisions = _given_lineup(key, event, values)
        settings = {name: values.get(name) for name in ("format", "movers")}
        dealing.deal(event, divisions, kind=kind, **settings, by=key)
        return _divisions(slug)


class DivisionRounds(Endpoint):
    @writes("pair_divisions", DivisionsSerializer)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Pair every division or group that can be paired, as far ahead as its format can."""
        pair_divisions(own_tournament(key, slug), by=key)
        return _divisions(slug)


def _proposal(
    event: Tournament, movers: int, leavers: list[Player], newcomers: list[Player]
) -> list[list[Player]]:
    ids = ([captain_for(event, each).pk for each in some] for some in (leavers, newcomers))
    return _players(promotion.next_lineup(event, movers, *ids))


class NextEvent(Endpoint):
    @reads("preview_next_event", ProposalSerializer, MovingQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """See who would play where in the next event. Nothing is stored."""
        event = tournament_at(slug)
        leavers, newcomers = (
            [player_asked_for(caller(request), text, field) for text in query.get(field, ())]
            for field in ("leaver", "newcomer")
        )
        divisions = _proposal(event, query.get("movers", event.movers), leavers, newcomers)
        starts_on, ends_on = promotion.next_days(event)
        return {"starts_on": starts_on, "ends_on": ends_on, "divisions": divisions}

    @writes("start_next_event", TournamentSerializer, NextSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Tournament:
        """Start the next event, with players moved up and down, or with the `divisions` given."""
        event = own_tournament(key, slug)
        movers, create = values.get("movers", event.movers), values.get("create_players", False)
        if "divisions" not in values:
            leavers = players_given(values.get("leavers", ()), "leavers", key, event.ladder)
            newcomers = players_given(
                values.get("newcomers", ()), "newcomers", key, event.ladder, create=create
            )
            divisions = _proposal(event, movers, leavers, newcomers)
        elif values.keys() & {"leavers", "newcomers"}:
            raise Refusal(_("With “divisions”, list exactly those who play."), "divisions")
        else:
            divisions = _given_lineup(key, event, values)
        starts_on, ends_on = promotion.next_days(event, values.get("starts_on"))
        details = values.get("name", event.name), starts_on, values.get("ends_on", ends_on)
        return promotion.start_next(event, divisions, *details, movers, by=key)


def _knockout(slug: str) -> Values:
    if not (knockout := stages.knockout_of(event := tournament_at(slug))):
        raise Missing(_("%s leads to no knockout.") % event)
    seeded = knockout.entries.exclude(seed=None).order_by("seed").select_related("player")
    found = stages.discrepancy_of(event)
    return {
        "slug": knockout.slug,
        "qualifiers": knockout.qualifiers,
        "seeds": [entry.player for entry in seeded],
        "is_outdated": found is not None,
        "would_qualify": _captains(found.left_out if found else []),
        "would_not_qualify": _captains(found.let_in if found else []),
    }


class EventKnockout(Endpoint):
    @reads("get_knockout", KnockoutSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get the knockout that an event leads to."""
        return _knockout(slug)

    @writes("draw_knockout", KnockoutSerializer, NewKnockoutSerializer)
    def put(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Draw a knockout from an event's groups or its one table, or draw it again.

        Until its first match is played, it follows any correction of those tables.
        """
        stages.draw_knockout(own_tournament(key, slug), **values, by=key)
        return _knockout(slug)


class Teams(Endpoint):
    @reads("list_teams", TeamsSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List the fixed teams that are entered."""
        return {"results": list(tournament_at(slug).teams.values())}

    @writes("enter_team", EnteredTeamSerializer, NewTeamSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Enter a fixed team. To withdraw it, withdraw any of its players."""
        tournament, create = own_tournament(key, slug), values.get("create_players", False)
        members = players_given(values["players"], "players", key, tournament.ladder, create=create)
        team = enter_team(tournament, members, values.get("name", ""), by=key)
        return {"entry": tournament.entries.get(player=team.captain), "members": team.members}
