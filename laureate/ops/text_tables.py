"""Long tables for a terminal. Rich's own take seconds for each ten thousand rows."""

from collections.abc import Sequence

from rich.cells import cell_len

GAP = "   "


def text_table(headings: Sequence[str], rows: Sequence[Sequence[str]], alignments: str) -> str:
    """`alignments` has a < or a > for each column, as in a format."""
    columns = map(_padded, zip(headings, *rows, strict=True), alignments)
    head, *body = map(GAP.join, zip(*columns, strict=True))
    return "\n".join(map(str.rstrip, [head, "─" * cell_len(head), *body]))


def _padded(cells: Sequence[str], alignment: str) -> list[str]:
    # A letter may take two places on the screen, or none.
    lengths = {cell: len(cell) if cell.isascii() else cell_len(cell) for cell in set(cells)}
    width, pad = max(lengths.values()), str.rjust if alignment == ">" else str.ljust
    padded = {cell: pad(cell, width + len(cell) - length) for cell, length in lengths.items()}
    return [padded[cell] for cell in cells]
