"""Tables and a plot of the results."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from math import log2
from statistics import geometric_mean
from typing import TypeVar

from jobs import Case

Key = TypeVar("Key")
COLOURS = ("#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#009e73", "#000000", "#cc79a7", "#999933", "#882255")


@dataclass(frozen=True)
class Result:
    case: Case
    size: int
    ranks: int
    ours: float
    peer: str
    theirs: float

    @property
    def gain(self) -> float:
        return self.theirs / self.ours

    @property
    def label(self) -> str:
        size = {"none": "", "items": f", {self.size:,} items"}.get(self.case.unit, f", {length(self.size)}")
        return self.case.name + size


def length(size: int) -> str:
    scale, unit = next(pair for pair in ((1 << 20, "MiB"), (1 << 10, "KiB"), (1, "B")) if size % pair[0] == 0)
    return f"{size // scale:,} {unit}"


def figure(value: float) -> str:
    return f"{value:.3g}" if value < 999 else f"{value:,.0f}"


def grouped(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return groups


def mean(results: Iterable[Result]) -> float:
    return geometric_mean(result.gain for result in results)


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Markdown that is aligned for a terminal too."""
    lines = [heading, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    aligned = ([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in aligned)


def points(results: Iterable[Result]) -> str:
    rows = ([it.label, str(it.ranks), figure(it.ours), figure(it.theirs), it.peer, f"{it.gain:.2f}"] for it in results)
    return table(["Case", "Ranks", "µs", "Peer's µs", "Peer", "Speed-up"], rows)


def summary(results: list[Result]) -> str:
    """Each cell has the geometric mean of the speed-ups, and how many points are slower than a peer."""
    counts = sorted({result.ranks for result in results})

    def cell(some: list[Result]) -> str:
        return f"{mean(some):.2f} ({sum(it.gain < 1 for it in some)} of {len(some)})" if some else ""

    families = grouped(results, lambda it: it.case.family) | {"all": results}
    rows = ([name, *(cell([it for it in some if it.ranks == n]) for n in counts)] for name, some in families.items())
    return table(["Family", *(f"{count} ranks" for count in counts)], rows)


def growth(results: list[Result]) -> str:
    """The cost of each item, on the fewest ranks."""
    fewest = min(result.ranks for result in results)
    cases = grouped((it for it in results if it.case.unit == "items" and it.ranks == fewest), lambda it: it.case.name)
    sizes = sorted({it.size for some in cases.values() for it in some})
    rows = [[name, *(figure(it.ours * 1e3) for it in some)] for name, some in cases.items() if len(some) == len(sizes)]
    return table(["Nanoseconds each", *(f"{size:,} items" for size in sizes)], rows) if rows else ""


def plot(results: list[Result]) -> str:
    """A panel for each number of ranks, with a dot for each point and a line through each family's means."""
    sized = [result for result in results if result.case.unit not in ("none", "items")]
    panels, colours = grouped(sized, lambda it: it.ranks), dict(zip(grouped(sized, lambda it: it.case.family), COLOURS))
    width, height, margin, lowest, highest, longest = 420, 260, 44, -2, 5, 26
    shapes = []

    def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#333") -> None:
        shapes.append(f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>')

    def panel(left: int, top: int, some: list[Result]) -> None:
        def at(size: int, gain: float) -> tuple[int, int]:
            rise = (min(max(log2(gain), lowest), highest) - lowest) / (highest - lowest)
            return round(left + (log2(size) - 2) / (longest - 1) * width), round(top + (1 - rise) * height)

        text(left + width / 2, top - 10, f"{some[0].ranks} ranks: speed-up over the fastest peer")
        for power in range(lowest, highest + 1):
            y = at(4, 2**power)[1]
            shapes.append(f'<path d="M{left} {y}h{width}" stroke="{"#ddd" if power else "#333"}"/>')
            text(left - 6, y + 4, f"{2**power:g}", "end")
        for size in (8, 1 << 10, 32 << 10, 1 << 20, 1 << longest):
            text(at(size, 1)[0], top + height + 18, length(size))
        for index, (family, members) in enumerate(grouped(some, lambda it: it.case.family).items()):
            spots = sorted({at(it.size, it.gain) for it in members})
            dots = "".join(f"M{x + 2 * index - len(colours)} {y}h0" for x, y in spots)
            means = (at(size, mean(same)) for size, same in sorted(grouped(members, lambda it: it.size).items()))
            shapes.append(f'<g stroke="{colours[family]}" fill="none" stroke-linecap="round">')
            shapes.append(f'<path d="{dots}" stroke-width="3" opacity=".4"/>')
            shapes.append(f'<polyline points="{" ".join(f"{x},{y}" for x, y in means)}" stroke-width="2"/></g>')

    for index, some in enumerate(panels.values()):
        panel(margin + index % 2 * (width + margin), 60 + index // 2 * (height + 60), some)
    for index, (family, colour) in enumerate(colours.items()):
        text(margin + index * 110, 20, f"● {family}", "start", colour)
    box = f"0 0 {2 * (width + margin) + 20} {(len(panels) + 1) // 2 * (height + 60) + 30}"
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="#fff"/>', *shapes, "</svg>\n"])
