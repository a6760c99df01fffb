"""Runs the built program as a user would. RAYFACE names the binary."""

import csv
import io
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("RAYFACE", ROOT / "build/rayface")).resolve()

# Two unit squares that face each other across a gap of 1, as objects "low" and "high".
PLATES = """\
v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
v 0 0 1
v 1 0 1
v 1 1 1
v 0 1 1
g pair
o low
usemtl steel
f 1 2 3 4
o high
usemtl glass
f 8 7 6 5
"""
# Enough rays that a run never ends by itself.
ENDLESS = ["--rays", "1e14", "--backend", "cpu", "--threads", "1"]


def write_scene(text):
    Path("scene.obj").write_text(text, encoding="utf-8")


def strip_of(faces):
    """A row of unit squares that see nothing."""
    vertices = "".join(f"v {x} 0 0\nv {x} 1 0\n" for x in range(faces + 1))
    return vertices + "".join(f"f {v} {v + 2} {v + 3} {v + 1}\n" for v in range(1, 2 * faces, 2))


def start(*arguments, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([BINARY, *map(str, arguments)], **(streams | options))


def run(*arguments, status=0, **options):
    """Returns standard output and standard error, having checked the exit status."""
    with start(*arguments, **options) as process:
        try:
            output, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == status, errors
    return output, errors


def count(*arguments, **options):
    return run("count", "scene.obj", *arguments, **options)


def count_rows(*arguments):
    return list(csv.DictReader(io.StringIO(count(*arguments)[0])))


def error_line(*arguments, status=2, **options):
    """The message of a run that fails, which must be all that it prints."""
    output, errors = run(*arguments, status=status, **options)
    assert output == ""
    (line,) = errors.splitlines()
    assert line.startswith("rayface: error: ")
    return line


def files():
    return sorted(path.name for path in Path().iterdir())
