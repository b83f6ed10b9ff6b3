"""Two players turn out to be one person, or turn out not to have been."""

from typing import Any

from django.utils.translation import gettext as _

from ladder.models import Actor, Change, Ladder, StartingRating
from ladder.writes.ladders import logged_start
from ladder.writes.log import changing
from ladder.writes.players import keep_qualified_name, log_reshuffle, other_than, remember_label
from ladder.writes.reshuffle import Reshuffle, active_player
from matchmaking import merging as matchmaking
from players.models import Name, Player
from players.refusals import Conflict, Refusal
from tournaments import merging as tournaments


def merge_players(source: Player, target: Player, *, by: Actor, reason: str = "") -> Change:
    """`target` gets all that `source` had. Of two starting ratings, it keeps its own."""
    with changing(by, reason) as journal:
        source, shuffle = active_player(source.pk), Reshuffle(journal)
        target = other_than(source, target)
        _check_alike(source, target)
        twins = {name.key: name for name in target.names.all()}
        for name in source.names.order_by("pk"):
            if name.key in twins:
                shuffle.reseat(name, twins[name.key])
            else:
                is_main = name.kind == Name.Kind.MAIN
                shuffle.assign(name, target, Name.Kind.ALIAS if is_main else name.kind)
        keep_qualified_name(shuffle, remember_label(source), target)

        starts = _merge_starts(shuffle, source, target)
        entries = tournaments.move_player(source, target)
        matches = matchmaking.move_player(source, target)
        has_account = source.account_id is not None
        if has_account:
            _move_account(source, target)
        source.merged_into = target
        source.save(update_fields=["merged_into"])
        return log_reshuffle(
            shuffle,
            "player.merged",
            source,
            target,
            starts=starts,
            tournaments=entries,
            matches=matches,
            account=target.account_id if has_account else None,
        )


def unmerge(merge: Change, *, by: Actor, reason: str = "") -> Change:
    """Games played since the merge go with the name that they were played under."""
    details = merge.details
    with changing(by, reason) as journal:
        target, shuffle = active_player(details["other"]), Reshuffle(journal)
        source = Player.objects.get(pk=details["player"])
        if Player.objects.current().filter(key=source.key).exists():
            raise Conflict(_("Another player is called “%s” now. Rename them first.") % source)
        source.merged_into = None
        source.save(update_fields=["merged_into"])
        shuffle.revert(details["steps"])

        _unmerge_starts(shuffle, source, target, details["starts"])
        tournaments.move_back(details["tournaments"])
        matchmaking.move_back(details["matches"], source, target)
        if details["account"] and details["account"] == target.account_id:
            _move_account(target, source)
        return log_reshuffle(shuffle, "player.unmerged", source, target)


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


def _merge_starts(shuffle: Reshuffle, source: Player, target: Player) -> list[dict[str, Any]]:
    records = []
    for start in source.starts.select_related("ladder"):
        is_moved = not target.starts.filter(ladder=start.ladder).exists()
        records.append({"ladder": start.ladder_id, "was": logged_start(start), "moved": is_moved})
        shuffle.reach(start.ladder, None)
        if is_moved:
            start.player = target
            start.save(update_fields=["player"])
        else:
            start.delete()
    return records


def _unmerge_starts(
    shuffle: Reshuffle, source: Player, target: Player, records: list[dict[str, Any]]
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
        rating, deviation, games = record["was"]
        StartingRating.objects.create(
            ladder=ladder, player=source, rating=rating, deviation=deviation, games=games
        )
        shuffle.reach(ladder, None)
