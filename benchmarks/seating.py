"""How many meetings repeat when tables of several are seated, against the fewest possible.

python -m benchmarks.seating
"""

import time
from collections import Counter
from itertools import chain, combinations
from math import comb

from tournaments.seating import plan_tables

# Players, seats at a table and rounds.
CASES = [(16, 4, 5), (15, 3, 7), (14, 4, 4), (24, 4, 6), (32, 4, 8), (20, 10, 6), (200, 4, 8)]
CASES += [(200, 10, 10)]


def main() -> None:
    print("| Players | At a table | Rounds | Repeats | Cannot be fewer than | CPU seconds |")
    print("|---|---|---|---|---|---|")
    for players, size, rounds in CASES:
        start = time.process_time()
        tables = list(chain(*plan_tables(range(players), size, rounds)))
        seconds = time.process_time() - start
        meetings = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
        repeats, bound = (meetings.total() - n for n in (len(meetings), comb(players, 2)))
        print(f"| {players} | {size} | {rounds} | {repeats} | {max(bound, 0)} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
