#!/usr/bin/env python3
"""Times the first MPI against the fastest of the others, taking turns at each point, and prints the worst gaps first.

An MPI is NAME=PATTERN, where {} stands for mpicc, mpif90 and mpiexec, or NAME=PATTERN;LAUNCHER:

  compare.py 'ours=/opt/morphmpi/bin/{}' 'ompi={}.openmpi' --cases 'all*,barrier' --sizes 8,1M --ranks 2,8
  compare.py 'over=/opt/morphmpi/bin/{};mpiexec.mpich' 'mpich={}.mpich' --ranks 2

The wrappers must use gfortran's flags. The i8 cases give the first MPI 8-byte default integers.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from statistics import median

import report
from jobs import SOURCES, Case, Job, Mpi, Timing, cases
from report import Result

WIDE = "i8-"
# One disturbed timing should not head the list, so a point with a lower speed-up gets this many rounds.
DOUBTED, DOUBTED_ROUNDS = 0.7, 3


def amount(text: str) -> int:
    scale = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30}.get(text[-1:].upper(), 1)
    value = int(text[:-1] if scale > 1 else text) * scale
    if value < 1:
        raise ValueError(text)
    return value


def amounts(text: str) -> list[int]:
    return [amount(word.strip()) for word in text.split(",")]


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("mpis", nargs="+", type=Mpi.parse, metavar="MPI")
    add("--cases", default="*", help="patterns of cases or families; CASE:SIZE fixes the size (%(default)s)")
    add("--sizes", type=amounts, default="8,1001,8K,100003,1M,64M", help="bytes, at least 8 (%(default)s)")
    add("--items", type=amounts, default="100,1000,10000", help="sizes of the cases that count items (%(default)s)")
    add("--ranks", type=amounts, default="2,3,8,32", help="at least 2 (%(default)s)")
    add("--memory", type=amount, default="192M", help="skip points with more data on all ranks (%(default)s)")
    add("--milliseconds", type=float, default=8, help="for each timing, and at least 1 for each rank (%(default)s)")
    add("--rounds", type=amount, default=1, help="timings of each point, whose median counts (%(default)s)")
    add("--patience", type=float, default=30, help="seconds before a job is given up (%(default)s)")
    add("--worst", type=int, default=40, help="points to print; 0 prints all, in order (%(default)s)")
    add("--plot", type=Path, help="an SVG file to draw")
    add("--work", type=Path, default=SOURCES.parents[1] / "target/breadth", help="the folder for builds and files")
    add("--list", action="store_true", help="only build, and list the cases")
    chosen = parser.parse_intermixed_args()
    if len(chosen.mpis) < 2 or min(chosen.ranks) < 2 or min(chosen.sizes) < 8:
        parser.error("give at least two MPIs, 2 ranks and 8 bytes")
    return chosen


class Sweep:
    def __init__(self, chosen: argparse.Namespace) -> None:
        self.chosen = chosen
        self.subject: Mpi = chosen.mpis[0]
        self.programs: dict[Mpi, Path] = {mpi: mpi.build(chosen.work.resolve(), wide=False) for mpi in chosen.mpis}
        self.wide = self.subject.build(chosen.work.resolve(), wide=True)
        self.offered = {mpi: cases(program) for mpi, program in self.programs.items()}
        widened = (case for case in cases(self.wide) if case.name.startswith("mpif-"))
        self.cases = self.offered[self.subject] + [case._replace(name=WIDE + case.name) for case in widened]
        self.jobs: dict[tuple[Path, Mpi, str], Job] = {}
        self.faults: list[str] = []

    def points(self, ranks: int) -> Iterator[tuple[Case, int]]:
        wanted = [word.strip().lower().partition(":") for word in self.chosen.cases.split(",")]
        for case in self.cases:
            usual = {"none": [0], "items": self.chosen.items}.get(case.unit, self.chosen.sizes)
            fitting = (size for name, _, size in wanted if fnmatch(case.name, name) or name == case.family)
            for size in sorted({size for fixed in fitting for size in ([amount(fixed)] if fixed else usual)}):
                # Peers search their queues, so an item can cost them as much as kilobytes do.
                weight = {"blocks": ranks, "items": 4 << 10}.get(case.unit, 1)
                if size * weight * ranks <= self.chosen.memory * (2 if case.unit == "blocks" else 1):
                    yield case, size

    def time(self, mpi: Mpi, case: Case, size: int, ranks: int) -> Timing | None:
        plain = case._replace(name=case.name.removeprefix(WIDE))
        if plain not in self.offered[mpi]:
            return None
        program = self.wide if plain != case and mpi == self.subject else self.programs[mpi]
        key = (program, mpi, "multiple" if case.family == "threads" else "single")
        if key not in self.jobs:
            self.jobs[key] = Job(mpi, program, ranks, key[2], self.chosen.patience)
        timing = self.jobs[key].time(plain.name, size, max(self.chosen.milliseconds, ranks) / 1e3)
        if timing is None:
            self.jobs.pop(key).close()
            print(f"{mpi.name} fails {case.name} on {ranks} ranks: see {program.parent}/errors.log", file=sys.stderr)
            self.faults += [f"{case.name}:{size} fails on {ranks} ranks"] * (mpi == self.subject)
            self.offered[mpi].remove(plain)
        return timing

    def compare(self, case: Case, size: int, ranks: int) -> Result | None:
        timings: dict[Mpi, list[Timing]] = defaultdict(list)

        def take_turns(mpis: list[Mpi]) -> None:
            for mpi in mpis:
                if timing := self.time(mpi, case, size, ranks):
                    timings[mpi].append(timing)

        def usual(mpi: Mpi) -> float:
            return median(timing.microseconds for timing in timings[mpi])

        take_turns(self.chosen.mpis * self.chosen.rounds)
        sums = {mpi: {timing.checksum for timing in some} for mpi, some in timings.items()}
        if self.subject not in sums or len(sums) < 2:
            return None
        # A peer that gives other data is no rival.
        rivals = [mpi for mpi in sums if mpi != self.subject and sums[mpi] == sums[self.subject]]
        if not rivals:
            self.faults.append(f"{case.name}:{size} on {ranks} ranks leaves data that no other MPI does")
            return None
        peer = min(rivals, key=usual)
        if self.chosen.rounds < DOUBTED_ROUNDS and usual(peer) < DOUBTED * usual(self.subject):
            take_turns([self.subject, peer] * (DOUBTED_ROUNDS - self.chosen.rounds))
            peer = min(rivals, key=usual)
        return Result(case, size, ranks, usual(self.subject), peer.name, usual(peer))

    def run(self, ranks: int) -> list[Result]:
        try:
            return [result for case, size in self.points(ranks) if (result := self.compare(case, size, ranks))]
        finally:
            while self.jobs:
                self.jobs.popitem()[1].close()


def main() -> None:
    chosen = options()
    sweep = Sweep(chosen)
    if chosen.list:
        print(report.table(["Family", "Case", "Unit"], sweep.cases))
        return
    results = [result for ranks in chosen.ranks for result in sweep.run(ranks)]
    if not results:
        sys.exit("\n".join([*sweep.faults, "no point was timed. --list names the cases, and --memory limits sizes"]))
    shown = sorted(results, key=lambda result: result.gain)[: chosen.worst] or results
    print(report.points(shown), report.summary(results), report.growth(results), sep="\n", end="")
    if chosen.plot:
        chosen.plot.write_text(report.plot(results))
    sys.exit("\n".join(sweep.faults) or None)


if __name__ == "__main__":
    main()
