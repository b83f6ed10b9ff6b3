"""Rating and recalculating, against other libraries."""

from benchmarks.sites import Run
from benchmarks.table import ms, show

SEATS = {"mafia": 10, "galaxy": 20, "placings": 4}


def report(run: Run) -> None:
    peers = run.large("peers", "games_a_second", run.games, run.players, run.seed)
    peer = run.games / max(peers.values())
    show(
        "Peers, games a second",
        "; ".join(f"{name} {rate:,.0f}" for name, rate in peers.items()),
    )
    arithmetic = run.large("replays", "arithmetic", "duel")
    show(
        "Arithmetic: fastest peer ÷ ours",
        f"{ms(peer)}, {ms(arithmetic)}",
        peer / arithmetic,
        least=40,
    )
    whole = run.large("replays", "recalculation", "duel")
    cold = f"{ms(whole['cold'])} cold, {whole['megabytes']:.0f} MB"
    times = f"{ms(peer)}, {ms(whole['warm'])}; {cold}"
    show("Recalculation: peer's arithmetic ÷ ours", times, peer / whole["warm"], least=3)
    for preset, seats in SEATS.items():
        site = run.league(preset, 2 * run.games // seats, run.players)
        own = site("replays", "recalculation", preset)
        times = f"{ms(own['warm'])}, {own['megabytes']:.0f} MB"
        show(f"As many `{preset}` seats ÷ Glicko-2", times, own["warm"] / whole["warm"], most=2)
    show("Recording a race of 200", ms(site("replays", "long_race", "placings")))
    late = run.large("replays", "late_correction", "duel")
    show("1,000th game from the end ÷ recalculation", ms(late), late / whole["warm"], most=0.05)
