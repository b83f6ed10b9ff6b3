from datetime import date

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Refusal
from ladder.models import ApiKey
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.fields import (
    OPTIONAL,
    Body,
    NameOrId,
    Output,
    Text,
    Values,
    confirm_field,
    whole,
)
from laureate.api.finding import (
    ladder_at,
    own_ladder,
    own_tournament,
    player_at,
    players_given,
    tournament_at,
)
from laureate.api.paging import Page, PageQuery, page_by_id, page_by_position, paged
from laureate.api.resources.game_requests import create_players_field, k_field, reason_field
from laureate.api.resources.replies import PlayerSerializer
from tournaments import actions as tournaments
from tournaments.formats import ALL_FORMATS, FORMATS
from tournaments.leagues.actions import change_event_k
from tournaments.models import MOST_ENTRIES, MOST_ROUNDS, Tournament
from tournaments.ordering import rate_before
from tournaments.rounds import Schedule
from tournaments.sizes import LARGEST_TABLE, LARGEST_TEAM, MOST_MOVERS, MOST_PLACES
from tournaments.tables import TableRow
from tournaments.tiebreaks import TIE_BREAKS


class TournamentSerializer(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    ladder = serializers.CharField(source="ladder.slug")
    starts_on = serializers.DateField()
    ends_on = serializers.DateField()
    k = serializers.FloatField()
    format = serializers.ChoiceField(list(ALL_FORMATS))
    parent = serializers.CharField(  # type: ignore[assignment]
        source="parent.slug", allow_null=True, help_text="The event, if this is a part of one."
    )
    movers = serializers.IntegerField(help_text="How many change between neighbouring divisions.")
    team_size = serializers.IntegerField(allow_null=True)
    table_size = serializers.IntegerField(allow_null=True)
    place_points = serializers.ListField(child=serializers.FloatField())
    rounds = serializers.IntegerField(allow_null=True)
    tie_breaks = serializers.ListField(
        child=serializers.CharField(), help_text="Those chosen, in order. Empty for the usual ones."
    )
    signup_open = serializers.BooleanField()
    trusts_reports = serializers.BooleanField()
    third_place = serializers.BooleanField()


class TournamentQuery(PageQuery):
    ladder = Text(required=False)
    since = serializers.DateField(required=False, help_text="Those that end on this day or later.")
    until = serializers.DateField(required=False, help_text="Those that start by this day.")


class TournamentFields(Body):
    ends_on = serializers.DateField(required=False)
    k = k_field("Multiplies the rating changes of games that have no K of their own.")
    format = serializers.ChoiceField(list(FORMATS), required=False)
    team_size = whole(LARGEST_TEAM, 2, **OPTIONAL, help_text="Set it for fixed pairs or teams.")
    table_size = whole(LARGEST_TABLE, 2, **OPTIONAL, help_text="For the format `tables`.")
    place_points = serializers.ListField(
        child=serializers.FloatField(),
        required=False,
        max_length=MOST_PLACES,
        help_text="From first place down. Empty for even steps from 1 to 0.",
    )
    rounds = whole(MOST_ROUNDS, 1, required=False, allow_null=True)
    tie_breaks = serializers.ListField(
        child=serializers.ChoiceField(list(TIE_BREAKS)),
        required=False,
        help_text="In the order in which they apply. Empty for the usual ones.",
    )
    signup_open = serializers.BooleanField(required=False)
    trusts_reports = serializers.BooleanField(
        required=False, help_text="A player's report counts without the opponent's confirmation."
    )
    third_place = serializers.BooleanField(
        required=False, help_text="Whether a `knockout` has a match for third place."
    )


class NewTournamentSerializer(TournamentFields):
    ladder = Text("The ladder's slug.")
    name = Text(max_length=tournaments.LONGEST_NAME)
    starts_on = serializers.DateField()


class TournamentChangeSerializer(TournamentFields):
    name = Text(max_length=tournaments.LONGEST_NAME, required=False)
    starts_on = serializers.DateField(required=False)
    movers = whole(MOST_MOVERS, required=False)
    reason = reason_field()
    confirm = confirm_field()


class OrderSerializer(Body):
    before = Text("The slug of the tournament that is to be rated after this one.")
    reason = reason_field()


class NewEntriesSerializer(Body):
    players = serializers.ListField(child=NameOrId(), min_length=1, max_length=MOST_ENTRIES)
    create_players = create_players_field()
    confirm = confirm_field()


class EntriesSerializer(Output):
    entered = PlayerSerializer(many=True, help_text="Those who were not in already.")


class TieBreakSerializer(Output):
    key = serializers.CharField()
    name = serializers.CharField()
    meaning = serializers.CharField()


class TeamSerializer(Output):
    name = serializers.CharField(source="__str__", help_text="Its own, or else its players'.")
    players = PlayerSerializer(source="members", many=True, help_text="The captain first.")


class TableRowSerializer(Output):
    place = serializers.IntegerField()
    player = PlayerSerializer(help_text="For a fixed team, its captain.")
    team = TeamSerializer(allow_null=True)
    points = serializers.FloatField(help_text="With the bonus.")
    bonus = serializers.FloatField(help_text="The judges' bonuses in Mafia, added up.")
    tie_breaks = serializers.SerializerMethodField(help_text="By each tie-break's key.")
    played = serializers.IntegerField()
    wins = serializers.IntegerField(source="won")
    draws = serializers.IntegerField(source="drawn")
    losses = serializers.IntegerField(source="lost")
    byes = serializers.IntegerField()
    is_withdrawn = serializers.BooleanField()
    rating_before = serializers.FloatField(allow_null=True)
    rating_after = serializers.FloatField(allow_null=True)
    rating_change = serializers.FloatField(allow_null=True, help_text="From these games alone.")

    def get_tie_breaks(self, row: TableRow) -> dict[str, float | None]:
        return {rule.key: value for rule, value in row.tie_breaks.items()}


class TableSerializer(Page):
    count = serializers.IntegerField()
    pending = serializers.BooleanField(help_text="Ratings are null until a recalculation ends.")
    is_finished = serializers.BooleanField(help_text="No result and no round is still to come.")
    tie_breaks = TieBreakSerializer(many=True, help_text="In the order in which they apply.")
    results = TableRowSerializer(many=True)


class BoardSerializer(Output):
    round = serializers.IntegerField()
    round_name = serializers.CharField(help_text="Such as “Round 2” or “Semi-final”.")
    board = serializers.IntegerField(source="number")
    first = PlayerSerializer(allow_null=True, help_text="Null until earlier boards decide it.")
    second = PlayerSerializer(allow_null=True)
    length = serializers.IntegerField(allow_null=True, help_text="Its game takes this length.")
    sides = serializers.ListField(
        child=PlayerSerializer(many=True), help_text="Everyone who plays, with partners together."
    )


class BoardQuery(PageQuery):
    round = whole(MOST_ROUNDS, required=False)
    unplayed = serializers.BooleanField(
        default=False, help_text="Only those whose players are known, and have no result."
    )


class Tournaments(Endpoint):
    @reads("list_tournaments", paged(TournamentSerializer), TournamentQuery)
    def get(self, request: Request, query: Values) -> Values:
        """List tournaments, in the order in which they were created."""
        found = Tournament.objects.select_related("ladder", "parent").filter(
            ends_on__gte=query.get("since", date.min), starts_on__lte=query.get("until", date.max)
        )
        if "ladder" in query:
            found = found.filter(ladder=ladder_at(query["ladder"], "ladder"))
        return page_by_id(request, found, query)

    @writes("create_tournament", TournamentSerializer, NewTournamentSerializer, status=201)
    def post(self, key: ApiKey, values: Values) -> Tournament:
        """Create a tournament."""
        values["ladder"] = own_ladder(key, values)
        return tournaments.create_tournament(**values, by=key)


class OneTournament(Endpoint):
    @reads("get_tournament", TournamentSerializer)
    def get(self, request: Request, query: Values, slug: str) -> Tournament:
        """Get a tournament."""
        return tournament_at(slug)

    @writes("change_tournament", TournamentSerializer, TournamentChangeSerializer)
    def patch(self, key: ApiKey, values: Values, slug: str) -> Tournament:
        """Change a tournament.

        A new K recalculates its games, and every rating that followed from them.
        """
        tournament, reason = own_tournament(key, slug), values.pop("reason", "")
        if (k := values.pop("k", tournament.k)) != tournament.k:
            change_event_k(tournament, k, by=key, reason=reason)
        return tournaments.edit_tournament(tournament, by=key, **values)

    @writes("delete_tournament", None)
    def delete(self, key: ApiKey, values: Values, slug: str) -> None:
        """Delete a tournament that has no games."""
        tournaments.delete_tournament(own_tournament(key, slug), by=key)


class Order(Endpoint):
    @writes("reorder_tournaments", TournamentSerializer, OrderSerializer)
    def post(self, key: ApiKey, values: Values, slug: str) -> Tournament:
        """Have a tournament rated before another of the same day.

        This orders the games of the two that share their `played_at`.
        """
        tournament = own_tournament(key, slug)
        if not (other := Tournament.objects.filter(slug=values["before"]).first()):
            raise Refusal(_("No tournament has this slug."), "before")
        rate_before(tournament, other, by=key, reason=values.get("reason", ""))
        return tournament


class Tables(Endpoint):
    @reads("get_table", TableSerializer, PageQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """Get a tournament's table."""
        schedule = Schedule(tournament_at(slug))
        table = schedule.table
        return page_by_position(request, table, query) | {
            "count": len(table),
            "pending": table.is_pending,
            "is_finished": schedule.is_finished,
            "tie_breaks": table.tie_breaks,
        }


class Boards(Endpoint):
    @reads("list_boards", paged(BoardSerializer), BoardQuery)
    def get(self, request: Request, query: Values, slug: str) -> Values:
        """List who has been paired with whom.

        To give a board its result, record a game with this `tournament` and `round`.
        """
        tournament = tournament_at(slug)
        boards = tournament.boards.all()
        if "round" in query:
            boards = boards.filter(round=query["round"])
        if query["unplayed"]:
            boards = boards.filter(pk__in=Schedule(tournament).waiting_ids)
        return page_by_id(request, boards.with_players(), query)


class Entries(Endpoint):
    @writes("enter_players", EntriesSerializer, NewEntriesSerializer)
    def post(self, key: ApiKey, values: Values, slug: str) -> Values:
        """Enter players in a tournament, or bring them back after a withdrawal."""
        tournament, create = own_tournament(key, slug), values.get("create_players", False)
        players = players_given(values["players"], "players", key, tournament.ladder, create=create)
        return {"entered": tournaments.enter(tournament, players, by=key)}


class OneEntry(Endpoint):
    @writes("withdraw_player", None)
    def delete(self, key: ApiKey, values: Values, slug: str, player: str) -> None:
        """Withdraw a player from a tournament.

        Their results stay. In a bracket they forfeit every match that they have yet to play.
        """
        tournaments.withdraw(own_tournament(key, slug), player_at(key, player), by=key)
