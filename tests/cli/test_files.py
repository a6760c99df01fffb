"""Outputs appear whole or not at all, and go where the user pointed."""

import io
import os
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from program import ENDLESS, PLATES, count, error_line, files, start, strip_of, write_scene


@pytest.mark.parametrize("option", ["-o", "--stats", "--per-ray"])
def test_unwritable_path_is_refused_before_the_work(option):
    line = error_line("count", "scene.obj", *ENDLESS, option, "absent/out")
    assert "absent/out: cannot write: No such file or directory" in line


@pytest.mark.parametrize("option", ["-o", "--stats", "--per-ray"])
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_scene_is_never_overwritten(option, link):
    link("scene.obj", "alias")
    assert "this is the scene" in error_line("count", "scene.obj", option, "alias")
    assert Path("scene.obj").read_text() == PLATES


@pytest.mark.parametrize("option", ["-o", "--stats", "--per-ray"])
def test_extension_of_another_format_is_refused(option):
    assert "scene.mtl: the name must end in" in error_line(
        "count", "scene.obj", option, "scene.mtl"
    )


def test_scene_on_standard_input_is_never_overwritten():
    Path("scene.obj").rename("scene")
    with Path("scene").open() as scene:
        assert "this is the scene" in error_line("count", "-", "-o", "scene", stdin=scene)


def test_two_outputs_may_not_share_a_file():
    assert "two outputs" in error_line("count", "scene.obj", "-o", "out", "--stats", "./out")


def test_outputs_may_share_the_null_device():
    null = "/dev/null"
    assert count("-q", "-o", null, "--stats", null, "--per-ray", null) == ("", "")
    assert Path(null).is_char_device()


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_by_name_appends_where_the_shell_does(name):
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        count("-o", name, stdout=log)
    assert Path("log").read_text() == "earlier\n" + count()[0]


def test_npz_goes_through_a_fifo():
    os.mkfifo("fifo.npz")
    with start("count", "scene.obj", "-o", "fifo.npz") as process:
        archive = Path("fifo.npz").read_bytes()
        process.communicate()
    assert np.load(io.BytesIO(archive))["face"].tolist() == [0, 1]


def test_bad_scene_leaves_the_earlier_output():
    Path("out.csv").write_text("earlier")
    write_scene("f 1 2 3\n")
    error_line("count", "scene.obj", "-o", "out.csv", "--stats", "stats.json")
    assert Path("out.csv").read_text() == "earlier"
    assert files() == ["out.csv", "scene.obj"]


@pytest.mark.parametrize("name", ["out.csv", "out.npz"])
def test_disk_that_fills_up_leaves_the_earlier_output(name):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    Path(name).write_text("earlier")
    write_scene(strip_of(10_000))
    arguments = ["count", "scene.obj", "--rays", 1, "-o", name]
    assert f"{name}: cannot write" in error_line(*arguments, status=1, preexec_fn=limit_file_size)
    assert Path(name).read_text() == "earlier"
    assert files() == [name, "scene.obj"]


def test_one_output_that_fails_holds_back_the_others():
    error_line("count", "scene.obj", "-o", "out.csv", "-o", "/dev/full", "--per-ray", "r", status=1)
    assert files() == ["scene.obj"]


def test_per_ray_table_larger_than_the_disk_is_refused_before_the_work():
    assert "it needs" in error_line("count", "scene.obj", *ENDLESS, "--per-ray", "r.npy", status=1)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_kill_leaves_the_earlier_output_and_no_temporary(ending):
    Path("out.csv").write_text("earlier")
    with start("count", "scene.obj", *ENDLESS, "-o", "out.csv", "--verbose") as process:
        assert any(line.startswith("prepare: ") for line in process.stderr)
        process.send_signal(ending)
    assert process.returncode == -ending
    assert Path("out.csv").read_text() == "earlier"
    assert files() == ["out.csv", "scene.obj"]


def test_messages_stay_out_of_the_file_when_standard_error_is_closed():
    count("-o", "out.csv", "--verbose", preexec_fn=lambda: os.close(2))
    assert Path("out.csv").read_text() == count()[0]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_closed_pipe_ends_quietly_and_costs_no_file(closed_pipe):
    _, errors = count("--quiet", "-o", "-", "-o", "out.csv", stdout=closed_pipe)
    assert errors == ""
    assert Path("out.csv").read_text() == count()[0]


def test_closed_pipe_stops_a_per_ray_stream(closed_pipe):
    _, errors = count(*ENDLESS, "-o", "out.csv", "--per-ray", "-", stdout=closed_pipe, status=1)
    assert errors == ""
    assert files() == ["scene.obj"]
