"""How an import tells a progress bar how far it has got."""

from collections.abc import Callable

ROWS_BETWEEN_REPORTS = 10_000

OnProgress = Callable[[str, float, float], None]  # The stage, how much is done, and of what total.
