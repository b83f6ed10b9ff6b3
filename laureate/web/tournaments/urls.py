from django.urls import URLPattern, URLResolver, include, path

from laureate.web.tournaments import (
    brackets,
    checking_in,
    divisions,
    night,
    playing,
    public,
    rounds,
    running,
    setup,
    sheets,
    stages,
    teams,
)

round_patterns = [
    path("report/", playing.report, name="report_board"),
    path("sheet/", sheets.one_round, name="round_sheet"),
    path("pair/", rounds.pair_round, name="pair_round"),
    path("unpair/", rounds.unpair_round, name="unpair_round"),
    path("pairings/", rounds.edit_pairings, name="edit_pairings"),
    path("enter/", rounds.enter_round, name="enter_round"),
]
tournament_patterns: list[URLPattern | URLResolver] = [
    path("", public.tournament, name="tournament"),
    path("sheets/", sheets.all_rounds, name="round_sheets"),
    path("bracket/", brackets.bracket, name="tournament_bracket"),
    path("seeding/", brackets.seed_bracket, name="seed_bracket"),
    path("lengths/", brackets.match_lengths, name="match_lengths"),
    path("table/", public.whole_table, name="tournament_table"),
    path("sign-up/", running.sign_up, name="tournament_sign_up"),
    path("play/", playing.play, name="play_tournament"),
    path("check-in/", checking_in.check_in_oneself, name="check_in"),
    path("check-ins/", checking_in.check_ins, name="check_ins"),
    path("run/", running.run_tournament, name="run_tournament"),
    path("divisions/", divisions.deal, name="deal"),
    path("divisions/pair/", divisions.pair_divisions, name="pair_divisions"),
    path("next/", divisions.start_next, name="start_next"),
    path("knockout/", stages.draw_knockout, name="draw_knockout"),
    path("teams/", teams.enter_team, name="enter_team"),
    path("sign-up/team/", teams.sign_up_team, name="sign_up_team"),
    path("entries/<slug:player_slug>/", running.change_entry, name="change_entry"),
    path("order/<slug:other>/", running.reorder_tournaments, name="reorder_tournaments"),
    path("edit/", setup.edit_tournament, name="edit_tournament"),
    path("k/", setup.tournament_k, name="tournament_k"),
    path("delete/", setup.delete_tournament, name="delete_tournament"),
    path("rounds/<int:number>/", include(round_patterns)),
]
urlpatterns = [
    path("tournaments/", public.tournaments, name="tournaments"),
    path("tournaments/<slug:slug>/", include(tournament_patterns)),
    path("me/boards/", playing.own_boards, name="own_boards"),
    path("ladders/<slug:slug>/night/", night.club_night, name="club_night"),
    path("ladders/<slug:slug>/night/start/", night.start, name="start_night"),
    path("ladders/<slug:slug>/night/games/<int:pk>/", night.result, name="night_result"),
    path("ladders/<slug:slug>/tournaments/new/", setup.new_tournament, name="new_tournament"),
]
