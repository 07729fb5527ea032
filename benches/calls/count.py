#!/usr/bin/env python3
"""Prints the instructions that MorphMPI adds to a backend's own C calls, as a Markdown table. It needs valgrind."""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The Fortran compiler's flags for each column; the others are for C.
FORTRAN = {
    "mpif.h": [],
    "mpi": ["-DBINDING_mpi"],
    "mpi_f08": ["-DBINDING_mpi_f08"],
    "integer8": ["-fdefault-integer-8", "-morphmpi-integer-kinds=promoted"],
}
COLUMNS = ["c", *FORTRAN, "threads"]
# A case's last call must return to it, as it would in a program.
FLAGS = ["-O2", "-fno-optimize-sibling-calls"]


def run(folder: str, *command: str | Path, backend: str = "") -> str:
    environment = {**os.environ, "MORPHMPI_BACKEND": backend}
    return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def count(mpicc: str, column: str, backend: str) -> dict[str, float]:
    """The instructions in one round of each case."""
    with tempfile.TemporaryDirectory() as folder:
        run(folder, mpicc, *FLAGS, "-c", HERE / "main.c")
        compiler, cases = ("mpifort", "cases.F90") if column in FORTRAN else (mpicc, "cases.c")
        run(folder, compiler, *FLAGS, "-w", *FORTRAN.get(column, []), HERE / cases, "main.o")
        collect = ["--tool=callgrind", "--toggle-collect=measure", "--callgrind-out-file=profile"]
        program = ["./a.out", column] if column == "threads" else ["./a.out"]
        rounds = int(run(folder, "valgrind", "-q", *collect, *program, backend=backend).split()[-1])
        report = run(folder, "callgrind_annotate", "--inclusive=yes", "--threshold=100", "--auto=no", "profile")
    totals = {name: int(total.replace(",", "")) for total, name in re.findall(r"(?m)^ *([\d,]+) .*:case_(\w+)", report)}
    return {name: totals[name] / rounds for name in re.findall(r"void case_(\w+)", (HERE / "cases.c").read_text())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", help="a value of MORPHMPI_BACKEND")
    parser.add_argument("mpicc", help="that backend's own wrapper; MorphMPI's are taken from PATH")
    parser.add_argument("--columns", nargs="+", choices=COLUMNS, default=COLUMNS)
    options = parser.parse_args()
    native = count(options.mpicc, "c", "")
    added = []
    for column in options.columns:
        own = count(options.mpicc, column, "") if column == "threads" else native
        added.append({case: ours - own[case] for case, ours in count("mpicc", column, options.backend).items()})
    print(f"| Case | The backend's own | {' | '.join(options.columns)} |")
    print("| --- |" + " --: |" * (1 + len(added)))
    for case, total in native.items():
        print(f"| `{case}` | {total:.0f} | {' | '.join(f'{counts[case]:.0f}' for counts in added)} |")


if __name__ == "__main__":
    main()
