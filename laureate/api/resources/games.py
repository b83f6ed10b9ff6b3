"""Listing, recording and correcting games."""

from collections.abc import Iterable, Iterator

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _, ngettext
from rest_framework import serializers
from rest_framework.request import Request

from core.bulk import id_list
from core.refusals import Refusal, blaming
from desk.games import hand_over_race, submit_correction, submit_game, submit_games
from ladder.actions.corrections import restore_game, void_game
from ladder.actions.naming import name_for, seat_for
from ladder.models import ApiKey, Batch, Game, Ladder, Seat
from ladder.models.game import GameQuerySet
from ladder.ratings.careers import latest_games
from ladder.ratings.timeline import around_page, latest_before, latest_of_each, place_of
from ladder.replay.scheduling import stale_ladders
from laureate.api.callers import caller, require_ladder
from laureate.api.endpoints import Endpoint, reads, writes
from laureate.api.errors import Missing, path_of
from laureate.api.fields import Body, Output, PlayerParameter, Text, Values
from laureate.api.finding import (
    game_at,
    ladder_at,
    name_given,
    own_ladder,
    player_asked_for,
    tournament_at,
)
from laureate.api.paging import PageQuery, SpanQuery, page_by_id, page_of, paged, place_in_time
from laureate.api.resources import game_requests as requests
from laureate.api.resources.careers import RivalryQuery, rivalry_at
from laureate.api.resources.end_screens import EndScreenSerializer, end_screen
from laureate.api.resources.replies import (
    GameSerializer,
    shown_games,
)
from tournaments.leagues.parts import with_parts

MOST_GAMES_IN_A_BATCH = 1000
MOST_SEATS_IN_A_BATCH = 10_000


class GameQuery(SpanQuery):
    ladder = Text(required=False)
    player = PlayerParameter(required=False)
    tournament = Text("A slug.", required=False)
    external_id = Text("The id that the game was recorded with.", required=False)
    status = serializers.ChoiceField(
        ["finished", "in_progress", "any"],
        required=False,
        help_text="`any` takes in void games too. It is the default with `external_id`, "
        "and `finished` is otherwise.",
    )


class MeetingsQuery(SpanQuery, RivalryQuery):
    pass


def page_of_games(request: Request, query: Values, selections: Iterable[QuerySet[Game]]) -> Values:
    if "since" in query:
        selections = (games.filter(played_at__gte=query["since"]) for games in selections)
    ids = latest_before(selections, place_in_time(query), query["limit"] + 1)
    return page_of(request, shown_games(ids), query["limit"], lambda game: place_of(game["row"]))


def selections_for(request: Request, query: Values) -> Iterator[QuerySet[Game]]:
    """The games that `GameQuery` asks for.

    Each filter has a way in that walks no ladder, and that takes no query for each.
    """
    ladders = (
        [ladder_at(query["ladder"], "ladder")] if "ladder" in query else [*Ladder.objects.all()]
    )
    player = (
        player_asked_for(caller(request), query["player"], "player") if "player" in query else None
    )
    tournament = tournament_at(query["tournament"], "tournament") if "tournament" in query else None
    status = query.get("status", "any" if "external_id" in query else "finished")
    games: GameQuerySet = {
        "finished": Game.objects.counted(),
        "in_progress": Game.objects.in_progress(),
        "any": Game.objects.all(),
    }[status]
    if player:
        games = games.filter(Exists(Seat.objects.filter(game=OuterRef("pk"), player=player)))
    if tournament:
        games = games.filter(tournament__in=with_parts(tournament))
    ladder_ids = id_list(ladder.pk for ladder in ladders)
    place, count = place_in_time(query), query["limit"] + 1

    if "external_id" in query:
        yield games.filter(ladder__in=ladder_ids).with_external_id(query["external_id"])
    elif tournament:
        if tournament.ladder in ladders:
            yield games
    elif player and status != "in_progress":
        # A history lists only finished games, and only those that have been rated.
        unlisted = {*stale_ladders()} & {*ladders} if status == "finished" else {*ladders}
        listed = latest_games(player, {*ladders} - unlisted, place.at, count)
        yield games.filter(pk__in=id_list(listed))
        if unlisted:
            yield games.filter(ladder__in=id_list(each.pk for each in unlisted)).played_by(player)
    else:
        yield latest_of_each(ladders, games, place, count)


class Meetings(Endpoint):
    @reads("list_meetings", paged(GameSerializer), MeetingsQuery)
    def get(self, request: Request, query: Values, slug: str, other: str) -> Values:
        """List the games of a rivalry, newest first."""
        rivalry, at = rivalry_at(request, slug, other, query), place_in_time(query).at
        ids = around_page(rivalry.game_ids, rivalry.times, at, query["limit"] + 1)
        return page_of_games(request, query, [Game.objects.filter(pk__in=id_list(ids))])


class ImportedGames(Endpoint):
    @reads("list_imported_games", paged(GameSerializer), PageQuery)
    def get(self, request: Request, query: Values, id: int) -> Values:
        """List the games of an import, void ones too, in order of id.

        The change feed gives the import's id as `batch`.
        """
        batch = Batch.objects.filter(pk=id, is_published=True).first()
        if batch is None:
            raise Missing(_("There is no import %d.") % id)
        page = page_by_id(request, Game.including_unpublished.filter(batch=batch).only("pk"), query)
        return page | {"results": shown_games([game.pk for game in page["results"]])}


class NewBatchSerializer(Body):
    ladder = Text("The ladder's slug.")
    create_players = requests.create_players_field()
    games = serializers.ListSerializer[Values](
        child=requests.BatchGameSerializer(), min_length=1, max_length=MOST_GAMES_IN_A_BATCH
    )


class BatchSerializer(Output):
    results = GameSerializer(many=True)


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
        return page_of_games(request, query, selections_for(request, query))

    @writes(
        "record_game",
        EndScreenSerializer,
        requests.NewGameSerializer,
        status=201,
        read_back=end_screen,
    )
    def post(self, key: ApiKey, values: Values) -> Game:
        """Record a game.

        The reply has each seat's rating, rank and tier before and after, its season and its
        rivalries. They are null, and `pending` is true, if so many games follow this one that a
        worker has to recalculate them.
        """
        ladder = own_ladder(key, values)
        draft = requests.Drafter(ladder, key, values).new_game(values)
        return submit_game(ladder, draft, by=key)


class Batches(Endpoint):
    @writes("record_games", BatchSerializer, NewBatchSerializer, status=201)
    def post(self, key: ApiKey, values: Values) -> Values:
        """Record several games on one ladder: all of them, or none.

        Games that share a time are rated in the order given.
        """
        ladder, drafts = own_ladder(key, values), []
        if sum(len(game["seats"]) for game in values["games"]) > MOST_SEATS_IN_A_BATCH:
            raise Refusal(
                ngettext(
                    "A batch can have at most %d seat.",
                    "A batch can have at most %d seats.",
                    MOST_SEATS_IN_A_BATCH,
                )
                % MOST_SEATS_IN_A_BATCH,
                "games",
            )
        drafter = requests.Drafter(ladder, key, values)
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
    @reads("get_game", EndScreenSerializer)
    def get(self, request: Request, query: Values, id: int) -> Values:
        """Get a game."""
        return end_screen(game_at(id))

    @writes("correct_game", EndScreenSerializer, requests.CorrectionSerializer)
    def patch(self, key: ApiKey, values: Values, id: int) -> Values:
        """Correct a game, or finish a 4X game.

        What is left out stays. `seats` lists everyone who played, and a player who was already
        in the game keeps the details that are left out.
        """
        game = _own_game(key, id)
        draft = requests.Drafter(game.ladder, key, values).corrected_game(game, values)
        is_sure = requests.states_result(game, values)
        submit_correction(game, draft, by=key, despite_scores=is_sure, **_notes(values))
        return end_screen(game)

    @writes("void_game", None, query=requests.VoidingQuery)
    def delete(self, key: ApiKey, values: Values, id: int) -> None:
        """Void a game.

        It stays in the record, and counts nowhere. Voiding it again does nothing.
        """
        game = _own_game(key, id)
        if not game.is_void:
            void_game(game, by=key, **_notes(values))


class Restorations(Endpoint):
    @writes("restore_game", EndScreenSerializer, requests.RestorationSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Make a void game count again."""
        game = _own_game(key, id)
        restore_game(game, by=key, **_notes(values))
        return end_screen(game)


class Handovers(Endpoint):
    @writes("hand_over_race", EndScreenSerializer, requests.NewHandoverSerializer)
    def post(self, key: ApiKey, values: Values, id: int) -> Values:
        """Hand a race in a 4X game to another player.

        Before turn 15 the newcomer takes the seat. Later, the result stays with its holder.
        """
        game = _own_game(key, id)
        holder = name_given(values["player"], "player", key, game.ladder).player
        name = name_given(
            values["to"], "to", key, game.ladder, create=values.get("create_players", False)
        )
        name = name_for(name, values.get("character") or "", by=key)
        newcomer = seat_for(name, joined_at=values.get("joined_at"))
        hand_over_race(game, holder, newcomer, values["turn"], by=key, **_notes(values))
        return end_screen(game)
