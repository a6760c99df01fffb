"""RAYFACE names the program."""

import os
import re
import subprocess
import sys
from pathlib import Path

SURVEY = Path(__file__).resolve().parents[2] / "tools/bench/survey.py"


def test_has_rays_bytes_and_times_for_every_command():
    program = os.environ["RAYFACE"]
    survey = [sys.executable, "-B", SURVEY, "--faces", "100", "--program", program]
    floors, _, header, _, *lines = subprocess.check_output(survey, text=True).splitlines()
    assert re.fullmatch(
        r"Floors: [1-9]\S* rays, [1-9]\S* bytes in and [1-9]\S* out a second", floors
    )
    names = header[2:-2].split(" | ")
    rows = [dict(zip(names, line[2:-2].split(" | "), strict=True)) for line in lines]

    usage = subprocess.check_output([program, "--help"], text=True)
    commands = set(re.findall(r"^  ([a-z]+)  ", usage, re.MULTILINE)) - {"devices"}
    assert {row["Job"].split()[0] for row in rows} == commands

    for row in rows:
        assert float(row["Million rays"]) > 0
        assert float(row["MB out"]) > 0
        phases = [float(row[phase].split()[0]) for phase in ("load", "prepare", "trace", "write")]
        assert 0 < sum(phases) <= float(row["Process"])
    # The first job's rate is the floor of tracing.
    assert rows[0]["trace"].endswith("(1.0x)")
