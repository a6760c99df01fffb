"""What a person at a terminal sees."""

import contextlib
import os
import re
import select

import pytest
from program import ENDLESS, count, start, strip_of, write_scene


class Terminal:
    def __init__(self):
        self.screen, self.device = os.openpty()

    def read_until(self, pattern):
        text = ""
        while not re.search(pattern, text):
            assert select.select([self.screen], [], [], 120)[0], f"no {pattern} in {text!r}"
            text += os.read(self.screen, 1 << 16).decode()
        return text

    def read_all(self):
        os.write(self.device, b"<end>")
        return self.read_until("<end>").removesuffix("<end>")

    def close(self):
        os.close(self.screen)
        os.close(self.device)


@pytest.fixture
def terminal():
    with contextlib.closing(Terminal()) as opened:
        yield opened


def test_long_table_shows_its_first_rows_and_how_to_get_the_rest(terminal):
    write_scene(strip_of(50))
    count(stdout=terminal.device)
    *rows, hint = terminal.read_all().splitlines()
    assert rows == count()[0].splitlines()[:21]
    assert "30 more rows" in hint
    assert "-o FILE.csv" in hint


def test_short_table_shows_whole(terminal):
    write_scene(strip_of(20))
    count(stdout=terminal.device)
    assert terminal.read_all().splitlines() == count()[0].splitlines()


def test_long_job_shows_a_bar_with_the_time_left(terminal):
    with start("count", "scene.obj", *ENDLESS, stderr=terminal.device) as process:
        try:
            shown = terminal.read_until("left")
        finally:
            process.kill()
    assert re.search(r"\[\.{30}\] +0% +\d+ h \d+ min left", shown)
