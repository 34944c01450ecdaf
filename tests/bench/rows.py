"""A measurement held against its target, and the table of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.harness import Timing


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    # None for a figure that has no target.
    met: bool | None = None


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _named(peers: Sequence[Timing]) -> str:
    in_order = sorted(peers, key=lambda peer: peer.seconds)
    return ", ".join(f"{peer.name} {duration(peer.seconds)}" for peer in in_order)


def faster(work: str, ours: Timing, *peers: Timing, times: float | None = None) -> Row:
    """We must be `times` as fast as the fastest peer. Without `times` the row only reports."""
    ratio = min(peer.seconds for peer in peers) / ours.seconds
    target, met = ("", None) if times is None else (f"{times:g}x faster", ratio >= times)
    return Row(work, duration(ours.seconds), _named(peers), f"{ratio:.2f}x faster", target, met)


def within(work: str, ours: Timing, peer: Timing, *, times: float | None = None) -> Row:
    """We may take up to `times` as long as the peer. Without `times` the row only reports."""
    ratio = ours.seconds / peer.seconds
    figures = duration(ours.seconds), _named([peer]), f"{ratio:.2f}x the time"
    target, met = ("", None) if times is None else (f"within {times:g}x", ratio <= times)
    return Row(work, *figures, target, met)


def memory(work: str, ours: Timing, *, megabytes: int) -> Row:
    peak = ours.peak_bytes / 1e6
    return Row(work, f"{peak:.0f} MB", target=f"under {megabytes} MB", met=peak < megabytes)


def table(rows: Sequence[Row]) -> str:
    """Markdown, padded so that it reads in a terminal too."""
    verdicts = {True: "yes", False: "NO", None: ""}
    lines = [["Work", "jarferry", "Peer", "Ratio", "Target", "Met"]]
    lines += [
        [row.work, row.ours, row.peer, row.ratio, row.target, verdicts[row.met]] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
