"""Two players turn out to be one person, or turn out not to have been."""

from collections.abc import Iterator
from dataclasses import field
from typing import Any

from django.utils.translation import gettext as _

from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.access import ladders_of
from ladder.actions.external_ids import move_external_ids, move_external_ids_back
from ladder.actions.moving_names import NameMoves, NamesEvent, active_player, revive
from ladder.actions.names import other_than
from ladder.actions.players import keep_qualified_name, remember_label
from ladder.actions.previews import previewable
from ladder.actions.starting_ratings import logged_start, recalled_start
from ladder.events.base import Difference, plain
from ladder.events.journal import changing
from ladder.models import Actor, Change, Ladder
from matchmaking import merging as matchmaking
from players.enrolment import mark_namesakes
from players.models import Account, Name, PersonalLink, Player
from tournaments import merging as tournaments


class PlayersMerged(NamesEvent):
    action = "player.merged"
    title = gettext_noop("Merged %(player)s into %(other)s")
    other: int
    starts: list[dict[str, Any]]
    tournaments: dict[str, Any]
    matches: dict[str, Any]
    account: int | None
    external_ids: list[int] = field(default_factory=list)

    def differences(self) -> Iterator[Difference]:
        if account := Account.objects.filter(pk=self.account or 0).first():
            players = Player.objects.in_bulk(self.about())
            before, after = (plain(players.get(pk)) for pk in self.about())
            yield Difference(_("The account %s plays as") % account, before, after)

    def undo(self, by: Actor, reason: str) -> Change:
        """Games played since the merge go with the name that they were played under."""
        with changing(by, reason) as journal:
            target, name_moves = active_player(self.other), NameMoves(journal)
            source = revive(self.player)
            name_moves.revert(self.steps)

            _unmerge_starts(name_moves, source, target, self.starts)
            tournaments.move_back(self.tournaments)
            matchmaking.move_back(self.matches, source, target)
            move_external_ids_back(self.external_ids, source, target)
            if self.account and self.account == target.account_id:
                _move_account(target, source)
            return name_moves.log(PlayersUnmerged, source, target)


class PlayersUnmerged(NamesEvent):
    action = "player.unmerged"
    title = gettext_noop("Separated %(player)s from %(other)s again")

    def undo(self, by: Actor, reason: str) -> Change:
        source, target = map(active_player, self.about())
        return merge_players(source, target, by=by, reason=reason)


@previewable("player.merge")
def merge_players(source: Player, target: Player, *, by: Actor, reason: str = "") -> Change:
    """`target` gets all that `source` had. Of two starting ratings, it keeps its own."""
    with changing(by, reason) as journal:
        source, name_moves = active_player(source.pk), NameMoves(journal)
        target = other_than(source, target)
        _check_alike(source, target)
        name_moves.ladders |= {*ladders_of(source)}  # The merge ends some of these ties.
        twins = {name.key: name for name in target.names.all()}
        for name in source.names.order_by("pk"):
            if name.key in twins:
                name_moves.reseat(name, twins[name.key])
            else:
                is_main = name.kind == Name.Kind.MAIN
                name_moves.assign(name, target, Name.Kind.ALIAS if is_main else name.kind)
        keep_qualified_name(name_moves, remember_label(source), target)

        starts = _merge_starts(name_moves, source, target)
        entries = tournaments.move_player(source, target)
        matches = matchmaking.move_player(source, target)
        PersonalLink.objects.filter(player=source).delete()
        has_account = source.account_id is not None
        if has_account:
            _move_account(source, target)
        source.merged_into = target
        source.save(update_fields=["merged_into"])
        mark_namesakes(source.key)
        return name_moves.log(
            PlayersMerged,
            source,
            target,
            starts=starts,
            tournaments=entries,
            matches=matches,
            account=target.account_id if has_account else None,
            external_ids=move_external_ids(source, target),
        )


def _check_alike(source: Player, target: Player) -> None:
    both = {"one": source, "other": target}
    if source.is_ai != target.is_ai:
        message = _("Of %(one)s and %(other)s, only one is an AI. Correct that first.")
        raise Refusal(message % both, "to")
    if source.account_id and target.account_id:
        message = _("%(one)s and %(other)s each have an account. Unlink one of them first.")
        raise Refusal(message % both, "to")


def _move_account(holder: Player, heir: Player) -> None:
    holder.account_id, heir.account_id = None, holder.account_id
    for player in (holder, heir):
        player.save(update_fields=["account"])


def _merge_starts(name_moves: NameMoves, source: Player, target: Player) -> list[dict[str, Any]]:
    records = []
    for start in source.starts.select_related("ladder"):
        is_moved = not target.starts.filter(ladder=start.ladder).exists()
        was = {"was": logged_start(start), "given_at": start.given_at.isoformat()}
        records.append({"ladder": start.ladder_id, **was, "moved": is_moved})
        name_moves.reach(start.ladder, None)
        if is_moved:
            start.player = target
            start.save(update_fields=["player"])
        else:
            start.delete()
    return records


def _unmerge_starts(
    name_moves: NameMoves, source: Player, target: Player, records: list[dict[str, Any]]
) -> None:
    for record in records:
        ladder = Ladder.objects.filter(pk=record["ladder"]).first()
        if ladder is None:
            continue
        if record["moved"]:
            inherited = target.starts.filter(ladder=ladder)
            if logged_start(inherited.first()) != record["was"]:
                raise Conflict(
                    _("The starting rating of %(player)s on %(ladder)s has changed since.")
                    % {"player": target, "ladder": ladder}
                )
            inherited.delete()
        recalled_start(ladder, source, record["was"], record.get("given_at")).save()
        name_moves.reach(ladder, None)
