"""The rows of the report, in Markdown."""


def heading(title: str) -> None:
    print(f"\n### {title}\n\n| Work | Times | Ratio | Target |\n|---|---|---|---|", flush=True)


def show(
    work: str, times: str, ratio: float | None = None, *, least: float = 0, most: float = 0
) -> None:
    verdict = ""
    if ratio is not None and (least or most):
        met = ratio >= least if least else ratio <= most
        verdict = f"{'≥' if least else '≤'} {least or most:g}{'' if met else ', **missed**'}"
    print(
        f"| {work} | {times} | {'' if ratio is None else f'{ratio:.3g}'} | {verdict} |", flush=True
    )


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def compare(work: str, seconds: float, yardstick: float, *, most: float) -> None:
    show(work, f"{ms(seconds)}, {ms(yardstick)}", seconds / yardstick, most=most)


def faster(work: str, seconds: float, baseline: float, *, least: float = 0) -> None:
    times = f"{ms(baseline)}, {ms(seconds)}"
    show(f"{work}: baseline ÷ ours", times, baseline / seconds, least=least)
