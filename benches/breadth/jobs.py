"""Builds the benchmark with an MPI's wrappers, and keeps a job of it waiting for orders."""

import hashlib
import os
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).resolve().parent
BINDINGS = ("mpif", "mpi", "f08")


class Case(NamedTuple):
    family: str
    name: str
    unit: str


class Timing(NamedTuple):
    microseconds: float
    checksum: str


@dataclass(frozen=True)
class Mpi:
    name: str
    pattern: str
    launcher: str

    @staticmethod
    def parse(text: str) -> "Mpi":
        name, _, commands = text.partition("=")
        pattern, _, launcher = commands.partition(";")
        if "{}" not in pattern:
            raise ValueError(text)
        return Mpi(name, pattern, launcher or pattern)

    def build(self, work: Path, wide: bool) -> Path:
        """The program, with 8-byte default integers if `wide`. It is kept until a source changes."""
        sources = sorted(SOURCES.glob("*.[chF]*"))
        digest = hashlib.sha256(b"".join([f"{self.pattern}{wide}".encode(), *map(Path.read_bytes, sources)]))
        folder = work / digest.hexdigest()[:16]
        if not (folder / "cases").exists():
            folder.mkdir(parents=True, exist_ok=True)
            cc, fc = (command(self.pattern, tool) for tool in ("mpicc", "mpif90"))
            subprocess.run([*cc, "-O2", "-w", "-c", *SOURCES.glob("*.c")], cwd=folder, check=True)
            for binding in BINDINGS:
                flags = [f'-DBINDING="{binding}"', f"-DBINDING_{binding}", f"-DCASES={binding}_cases"]
                flags += ["-O2", "-fallow-argument-mismatch", *["-fdefault-integer-8"] * wide]
                compile_it = [*fc, *flags, "-c", str(SOURCES / "bindings.F90"), "-o", f"{binding}.o"]
                if subprocess.run(compile_it, cwd=folder, capture_output=True, check=False).returncode != 0:
                    print(f"{self.name} cannot build the {binding} cases: {shlex.join(compile_it)}", file=sys.stderr)
            link_flags = ["-pthread", *["-morphmpi-integer-kinds=promoted"] * wide]
            subprocess.run([*fc, *folder.glob("*.o"), *link_flags, "-o", "breadth"], cwd=folder, check=True)
            listing = [*command(self.launcher, "mpiexec"), "-n", "1", str(folder / "breadth")]
            (folder / "cases").write_bytes(subprocess.check_output(listing, stdin=subprocess.DEVNULL))
        return folder / "breadth"


def command(pattern: str, tool: str) -> list[str]:
    words = [word.replace("{}", tool) for word in shlex.split(pattern)]
    # Commands run in other folders.
    return [os.path.abspath(words[0]) if "/" in words[0] else words[0], *words[1:]]


def cases(program: Path) -> list[Case]:
    return [Case(*line.split()) for line in program.with_name("cases").read_text().splitlines()]


class Job:
    """Its ranks sleep between orders, so several MPIs can take turns at each point."""

    def __init__(self, mpi: Mpi, program: Path, ranks: int, level: str, patience: float) -> None:
        self.patience = patience
        self.folder = Path(tempfile.mkdtemp(dir=program.parent))
        self.orders = []
        for rank in range(ranks):
            os.mkfifo(self.folder / str(rank))
            self.orders.append(os.open(self.folder / str(rank), os.O_RDWR))
        launch = [*command(mpi.launcher, "mpiexec"), "-n", str(ranks), str(program), level, str(self.folder)]
        with (program.parent / "errors.log").open("a") as log:
            self.process = subprocess.Popen(
                launch, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, bufsize=0
            )
        self.alive = self.answer() is not None

    def answer(self) -> list[str] | None:
        output = self.process.stdout
        while output and select.select([output], [], [], self.patience)[0] and (line := output.readline()):
            if line.startswith(b"breadth: "):
                return line.decode().split()[1:]
        return None

    def time(self, case: str, size: int, seconds: float) -> Timing | None:
        """Nothing, if the job has died or is too slow."""
        for pipe in self.orders:
            os.write(pipe, f"{case} {size} {seconds}\n".encode())
        answer = self.answer() if self.alive else None
        self.alive = answer is not None
        return Timing(float(answer[0]), answer[1]) if answer else None

    def close(self) -> None:
        for pipe in self.orders:
            os.close(pipe)
        try:
            self.process.wait(self.patience if self.alive else 0)
        except subprocess.TimeoutExpired:
            self.process.terminate()
            self.process.wait()
        shutil.rmtree(self.folder)
