#!/usr/bin/env python3
"""Times every command and output format, and sets each phase beside its floor.

The floor of tracing is the job's rays at the rate of `count`. That of reading or writing is the
file's bytes at the rate of one plain read or write in the same folder.
"""

import argparse
import json
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from depot import write_depot

SUN = "sun depot.obj --up z --place 48.1,11.6 --from 2025-03-21"
# Each writes one file, which is its last word. The first sets the rate of tracing.
JOBS = [
    "count depot.obj -o out.csv",
    "count depot.obj --rays 64 -o out.npz",
    "count depot.obj --rays 64 --hits all --by object -o out.csv",
    "count depot.obj --rays 64 -o /dev/null --per-ray out.npy",
    "count depot.obj --rays 1 -o out.vtu",
    "count depot.obj --rays 1 -o out.ply",
    "count depot.obj --rays 1 -o out.png",
    "viewfactors depot.obj --by object -o out.csv",
    "viewfactors depot.obj --rays 1024 -o out.npz",
    "viewfactors depot.obj --rays 16 -o out.csv",
    "viewfactors depot.obj --rays 16 -o out.mtx",
    "radiosity depot.obj -o out.png",
    "thermal depot.obj --conditions conditions.csv --by object --ambient 280 -o out.csv",
    f"{SUN} -o out.csv",
    f"{SUN} --step 60 --sky-rays 0 -o /dev/null --per-direction out.npz",
    "cast depot.obj rays.npy -o out.csv",
    "cast depot.obj rays.npy --hits any -o out.npz",
    "cast depot.obj rays.npy --hits all -o out.npz",
    "check depot.obj --fix -o out.obj",
]
PHASES = ["load", "prepare", "trace", "write"]


@dataclass
class Run:
    rays: int
    # By phase, as `--stats` gives them.
    seconds: dict[str, float]
    process_seconds: float
    bytes_written: int


def run(program: Path, folder: Path, job: str, backend: str) -> Run:
    words = shlex.split(job)
    command = [str(program), *words, "--backend", backend, "--quiet", "--stats", "stats.json"]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    elapsed = time.perf_counter() - start
    stats = json.loads((folder / "stats.json").read_text())
    output = folder / words[-1]
    size = output.stat().st_size
    output.unlink()
    return Run(stats["rays"], stats["seconds"], elapsed, size)


def disk_rates(folder: Path) -> tuple[float, float]:
    """The bytes a second of reading a file into new memory, and of writing a new file."""
    block, path = bytes(range(256)) * 2**19, folder / "block"
    start = time.perf_counter()
    path.write_bytes(block)
    written = time.perf_counter()
    path.read_bytes()
    read = time.perf_counter()
    path.unlink()
    return len(block) / (read - written), len(block) / (written - start)


def row(job: str, result: Run, floors: dict[str, float]) -> str:
    """Milliseconds for each phase, with the multiple of its floor."""
    cells = [
        f"{1e3 * result.seconds[phase]:.1f}"
        + (f" ({result.seconds[phase] / floors[phase]:.1f}x)" if floors.get(phase) else "")
        for phase in PHASES
    ]
    others = ", ".join(
        f"{phase} {1e3 * seconds:.1f}"
        for phase, seconds in result.seconds.items()
        if phase not in [*PHASES, "total"] and seconds > 1e-4
    )
    sizes = [f"{result.rays / 1e6:.3g}", f"{result.bytes_written / 1e6:.3g}"]
    return f"| {' | '.join([job, *sizes, *cells, others])} | {1e3 * result.process_seconds:.0f} |"


def survey(program: Path, folder: Path, backend: str, only: str) -> None:
    read_rate, write_rate = disk_rates(folder)
    count = run(program, folder, JOBS[0], backend)
    ray_rate = count.rays / count.seconds["trace"]
    print(
        f"Floors: {ray_rate:.3g} rays, {read_rate:.3g} bytes in and {write_rate:.3g} out a second"
    )
    print("\n| Job | Million rays | MB out |", " | ".join(PHASES), "| Other phases | Process |")
    print("| --- " * (len(PHASES) + 5) + "|")
    for job in (job for job in JOBS if only in job):
        result = count if job == JOBS[0] else run(program, folder, job, backend)
        floors = {
            "load": (folder / "depot.obj").stat().st_size / read_rate,
            "trace": result.rays / ray_rate,
            # A small table or a picture is work on the faces, which its bytes do not measure.
            "write": 0 if "png" in job or "object" in job else result.bytes_written / write_rate,
        }
        print(row(job.replace(SUN, "sun").replace(" depot.obj", ""), result, floors), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faces", type=float, default=1e4, help="about the scene's size")
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--only", default="", help="run the jobs that hold this text")
    parser.add_argument("--program", type=Path, default=Path("build/rayface"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_depot(Path(folder), int(options.faces), 10 * int(options.faces))
        survey(options.program.resolve(), Path(folder), options.backend, options.only)


if __name__ == "__main__":
    main()
