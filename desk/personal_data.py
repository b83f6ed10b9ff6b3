"""All that the site holds about one member, as plain values for a download."""

from collections import defaultdict
from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import F, Q

from core.locks import snapshot
from desk.sign_in_methods import outside_accounts
from ladder.events.titles import entries_for
from ladder.kinds import GAME_FIELDS, SEAT_FIELDS
from ladder.models import Change, Seat
from ladder.ratings.careers import Career
from ladder.ratings.leaderboards import rows_for
from ladder.ratings.seasons import finishes_of
from ladder.scopes import Scope
from matchmaking.models import Match, Report, ReportedSeat
from players.models import Account, Player

ACCOUNT_FIELDS = (
    "username",
    "first_name",
    "last_name",
    "email",
    "date_joined",
    "last_login",
    "language",
    "browser_language",
)
OUTSIDE_FIELDS = ("provider", "uid", "extra_data", "date_joined", "last_login")
STANDING_FIELDS = ("rating", "deviation", "peak", "rank", "games", "wins", "draws", "losses")
OF_A_GAME = (
    "played_at",
    "outcome",
    "k",
    "unrated",
    "round",
    "is_void",
    *(f.name for f in GAME_FIELDS),
)


def personal_data(account: Account) -> dict[str, Any]:
    with snapshot():
        player = Player.objects.filter(account=account).first()
        addresses = EmailAddress.objects.filter(user=account)
        about = Change.players.through.objects.filter(player__account=account).values("change")
        changes = Change.objects.filter(Q(account=account) | Q(pk__in=about)).order_by("pk")
        return {
            "account": {name: getattr(account, name) for name in ACCOUNT_FIELDS}
            | {
                "email_addresses": list(addresses.values("email", "verified")),
                "outside_accounts": list(outside_accounts(account).values(*OUTSIDE_FIELDS)),
                "notice_channel": account.notice_channel,
                "is_administrator": account.is_superuser,
                "organises": list(account.ladders.values_list("slug", flat=True)),
                "requests": list(
                    account.member_requests.values(
                        "kind", "text", "qualifier", "made_at", "is_declined"
                    )
                ),
            },
            "player": _player(player) if player else None,
            "changes": [
                {
                    "made_at": entry.change.made_at,
                    "what": entry.title,
                    # Others' reasons are for organisers, as is the log itself.
                    "reason": entry.change.reason
                    if entry.change.account_id == account.pk
                    else None,
                }
                for entry in entries_for(list(changes))
            ],
        }


def _player(player: Player) -> dict[str, Any]:
    rows = rows_for(player)
    careers = (Career(Scope(row.ladder), player)[:] for row in rows)
    ratings_after = {entry.game: entry.rating for career in careers for entry in career}
    matches = Match.objects.of(player).order_by("pk")
    return {
        "name": player.name,
        "qualifier": player.qualifier,
        "addresses": [player.slug, *player.former_slugs.values_list("slug", flat=True)],
        "account_ids": list(player.external_ids.values_list("text", flat=True)),
        "names": list(player.names.values("text", "kind")),
        "starting_ratings": list(
            player.starts.values("ladder__slug", "rating", "deviation", "games", "given_at")
        ),
        "standings": [
            {"ladder": row.ladder.slug} | {name: getattr(row, name) for name in STANDING_FIELDS}
            for row in rows
        ],
        "seasons": [
            vars(finish) | {"ladder": row.ladder.slug, "season": finish.season.name}
            for row in rows
            for finish in finishes_of(player, row.ladder)
        ],
        "games": _games(player, ratings_after),
        "tournaments": list(
            player.entries.values(
                "tournament__name", "is_withdrawn", "seed", "is_checked_in", "team_name"
            )
        ),
        "byes": list(player.byes.values("tournament__name", "round", "points")),
        "queues": list(player.queue_entries.values("ladder__slug", "joined_at", "friend__name")),
        "pairings_and_invitations": list(
            matches.values(
                "id",
                "ladder__slug",
                "player1__name",
                "player2__name",
                "origin",
                "tournament__name",
                "round",
                "state",
                "created_at",
                "game",
            )
        ),
        "reports": list(Report.objects.filter(match__in=matches).values()),
        "reported_seats": list(
            ReportedSeat.objects.filter(match__in=matches)
            .order_by("match", "position")
            .values("match", "player__name", "side", "details", "objection")
        ),
    }


def _games(player: Player, ratings_after: dict[int, float]) -> list[dict[str, Any]]:
    others = defaultdict(list)
    company = Seat.objects.filter(game__in=player.seats.values("game")).exclude(player=player)
    for game_id, name, side in company.values_list("game", "player__name", "side"):
        others[game_id].append({"name": name, "side": side})
    seats = player.seats.order_by("game__played_at", "game__sequence").values(
        "game",
        "side",
        *(field.name for field in SEAT_FIELDS),
        ladder=F("game__ladder__slug"),
        tournament=F("game__tournament__name"),
        played_as=F("name__text"),
        **{name: F(f"game__{name}") for name in OF_A_GAME},
    )
    return [
        {**seat, "with": others[seat["game"]], "rating_after": ratings_after.get(seat["game"])}
        for seat in seats
    ]
