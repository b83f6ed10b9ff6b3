from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from core.refusals import Refusal, blaming
from desk.games import hand_over_race, submit_correction, submit_game, submit_games
from ladder.actions.corrections import restore_game, void_game
from ladder.actions.naming import name_for, seat_for
from ladder.models import ApiKey, Game, Ladder
from laureate.api.callers import require_ladder
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import path_of
from laureate.api.fields import Body, Output, Text, Values
from laureate.api.finding import game_at, ladder_at, name_given
from laureate.api.paging import paged
from laureate.api.resources import game_requests as requests
from laureate.api.resources.game_drafts import Drafter
from laureate.api.resources.game_lists import GameQuery, page_of_games, selections_for
from laureate.api.resources.game_replies import (
    GameSerializer,
    shown_game,
    shown_games,
)

MOST_GAMES_IN_A_BATCH = 1000
MOST_SEATS_IN_A_BATCH = 10_000


class NewBatchSerializer(Body):
    ladder = Text("The ladder's slug.")
    create_players = requests.create_players_field()
    games = serializers.ListSerializer[Values](
        child=requests.BatchGameSerializer(), min_length=1, max_length=MOST_GAMES_IN_A_BATCH
    )


class BatchSerializer(Output):
    results = GameSerializer(many=True)


def own_ladder(key: ApiKey, values: Values) -> Ladder:
    """The ladder that a body names, which has to be one of the key's."""
    return require_ladder(key, ladder_at(values["ladder"], "ladder", Refusal))


def _own_game(key: ApiKey, pk: int) -> Game:
    game = game_at(pk)
    require_ladder(key, game.ladder)
    return game


def _notes(values: Values) -> Values:
    return {name: values[name] for name in ("reason", "version") if name in values}


class Games(Endpoint):
    @reads("list_games", paged(GameSerializer), GameQuery)
    def get(self, request: Request, query: Values) -> Values:
        """List games, newest first."""
        return page_of_games(request, query, selections_for(query))

    @writes("record_game", GameSerializer, requests.NewGameSerializer, status=201)
    def post(self, key: ApiKey, values: Values) -> Values:
        """Record a game.

        The reply has each seat's rating before and after. They are null, and `pending` is true,
        if so many games follow this one that a worker has to recalculate them.
        """
        ladder = own_ladder(key, values)
        return shown_game(
            submit_game(ladder, Drafter(ladder, key, values).new_game(values), by=key)
        )


class Batches(Endpoint):
    @writes("record_games", BatchSerializer, NewBatchSerializer, status=201)
    def post(self, key: ApiKey, values: Values) -> Values:
        """Record several games on one ladder: all of them, or none.

        Games that share a time are rated in the order given.
        """
        ladder, drafts = own_ladder(key, values), []
        if sum(len(game["seats"]) for game in values["games"]) > MOST_SEATS_IN_A_BATCH:
            raise Refusal(_("A batch can have at most %d seats.") % MOST_SEATS_IN_A_BATCH, "games")
        drafter = Drafter(ladder, key, values)
        try:
            for index, game in enumerate(values["games"]):
                with blaming(game=index):
                    drafts.append(drafter.new_game(game))
            games = submit_games(ladder, drafts, by=key)
        except Refusal as refusal:
            within = "" if refusal.game is None else f"games[{refusal.game}]"
            refusal.field, refusal.seat = path_of(refusal, within), None
            raise
        return {"results": shown_games([game.pk for game in games])}


class OneGame(Endpoint):
    @reads("get_game", GameSerializer)
    def get(self, request: Request, query: Values, id: int) -> Values:
        """Get a game."""
        return shown_game(game_at(id))

    @writes("correct_game", GameSerializer, requests.CorrectionSerializer)
    def patch(self, key: ApiKey, values: Values, id: int) -> Values:
        """Correct a game, or finish a 4X game.

        What is left out stays. `seats` lists everyone who played, and a player who was already
        in the game keeps the details that are left out.
        """
        game = _own_game(key, id)
        draft = Drafter(game.ladder, key, values).corrected_game(game, values)
        submit_correction(game, draft, by=key, despite_scores="outcome" in values, **_notes(values))
        return shown_game(game)

    @writes("void_game", None, query=requests.VoidingQuery)
    def delete(self, key: ApiKey, values: Values, id: int) -> None:
        """Void a game.

        It stays in the record, and counts nowhere. Voiding it again does nothing.
        """
        game = _own_game(key, id)
        if not game.is_void:
            void_game(game, by=key, **_notes(values))


class Restorations(Endpoint):
    @writes("restore_game", GameSerializer, requests.RestoringSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Make a void game count again."""
        game = _own_game(key, id)
        restore_game(game, by=key, **_notes(values))
        return shown_game(game)


class Handovers(Endpoint):
    @writes("hand_over_race", GameSerializer, requests.NewHandoverSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Hand a race in a 4X game to another player.

        Before turn 15 the newcomer takes the seat. Later, the result stays with its holder.
        """
        game = _own_game(key, id)
        holder = name_given(values["player"], "player", key).player
        name = name_given(values["to"], "to", key, create=values.get("create_players", False))
        name = name_for(name, values.get("character") or "", by=key)
        newcomer = seat_for(name, joined_at=values.get("joined_at"))
        hand_over_race(game, holder, newcomer, values["turn"], by=key, **_notes(values))
        return shown_game(game)
