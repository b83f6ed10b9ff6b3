from rest_framework import serializers

from ladder.models import ApiKey
from laureate.api.endpoints import Endpoint, writes
from laureate.api.fields import Body, Text, Values, whole
from laureate.api.finding import own_tournament, tournament_at
from laureate.api.resources.game_requests import reason_field
from laureate.api.resources.tournaments import TournamentSerializer
from tournaments.actions import LONGEST_NAME
from tournaments.joining import join_tournaments, split_tournament
from tournaments.models import MOST_ROUNDS, Tournament


class JoinTournamentsSerializer(Body):
    other = Text("The slug of the other tournament.")
    reason = reason_field()


class SplitTournamentSerializer(Body):
    from_day = serializers.DateField(required=False, help_text="Give this, or `from_round`.")
    from_round = whole(MOST_ROUNDS, 1, required=False)
    name = Text("The new one's. By default the same.", max_length=LONGEST_NAME, required=False)
    reason = reason_field()


class Join(Endpoint):
    @writes("join_tournaments", TournamentSerializer, JoinTournamentsSerializer)
    def post(self, key: ApiKey, values: Values, slug: str) -> Tournament:
        """Join two tournaments.

        The one that starts first stays, with its name and its K, and is the reply.
        """
        tournament, other = own_tournament(key, slug), tournament_at(values.pop("other"), "other")
        change = join_tournaments(tournament, other, by=key, **values)
        return Tournament.objects.get(pk=change.details["tournament"])


class Split(Endpoint):
    @writes("split_tournament", TournamentSerializer, SplitTournamentSerializer, status=201)
    def post(self, key: ApiKey, values: Values, slug: str) -> Tournament:
        """Split a tournament in two.

        The games from that day or round on become a new tournament, which is the reply.
        """
        return split_tournament(own_tournament(key, slug), by=key, **values)
