"""Real faults, met by every command that writes a result."""

import fcntl
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from program import BINARY, ENDLESS, ROOT, error_line, files, run, start, strip_of, write_scene

BOX = ROOT / "scenes/cornell_box.obj"
ROOM = ROOT / "scenes/room.obj"
# Each command's arguments after the scene, and the formats that it writes.
COMMANDS = {
    "count": ([], "csv npz png vtu ply"),
    "viewfactors": (["--rays", 64], "csv npz mtx npy txt png"),
    "radiosity": (["--rays", 64], "csv npz png vtu ply"),
    "thermal": (["--conditions", "in/walls.csv", "--ambient", 280, "--rays", 64], "csv npz vtu"),
    "sun": (["--up", "y", "--place", "48,11", "--rays", 1], "csv npz ply"),
    "cast": (["in/rays.csv"], "csv npz"),
    "check": ([], "csv vtu"),
}
each_command = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture(autouse=True)
def _inputs():
    Path("scene.obj").unlink()
    Path("in").mkdir()
    walls = "".join(f"{face},0.9,{300 + face},\n" for face in range(16))
    Path("in/walls.csv").write_text("surface,emissivity,temperature,flux\n" + walls)
    Path("in/rays.csv").write_text("ox,oy,oz,dx,dy,dz\n" + "0.1,0.1,0.1,0,1,0\n" * 50)
    Path("out.csv").write_text("earlier")


def job(command, *more, scene=BOX):
    return [command, scene, *COMMANDS[command][0], *more]


def expect_nothing_changed():
    assert Path("out.csv").read_text() == "earlier"
    assert files() == ["in", "out.csv"]


@each_command
def test_unwritable_path_is_refused_before_the_scene_is_read(command):
    os.mkfifo("in/never.obj")
    line = error_line(*job(command, "-o", "out.csv", "-o", "absent/a.csv", scene="in/never.obj"))
    assert "absent/a.csv: cannot write" in line
    expect_nothing_changed()


@pytest.mark.parametrize(
    ("command", "extension"),
    [(command, each) for command, (_, formats) in COMMANDS.items() for each in formats.split()],
)
def test_limit_on_file_size_leaves_the_earlier_output(command, extension):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    Path("out.csv").rename(name := f"out.{extension}")
    small = ["--size", "64x64"] if extension == "png" and command != "viewfactors" else []
    line = error_line(*job(command, "-q", "-o", name, *small), status=1, preexec_fn=limit)
    assert f"{name}: cannot write: File too large" in line
    Path(name).rename("out.csv")
    expect_nothing_changed()


@each_command
def test_full_disk_leaves_the_earlier_output(command):
    # The disk has one page, which the earlier file takes.
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mount -t tmpfs -o nr_blocks=1 none disk && cp out.csv disk"
    Path("disk").mkdir()
    if subprocess.run([*on_small_disk, mount], check=False).returncode != 0:
        pytest.skip("cannot mount a small disk here")
    script = f'{mount}; "$@"; echo $? $(ls -A disk) $(cat disk/out.csv)'
    arguments = map(str, job(command, "-q", "-o", "disk/out.csv"))
    done = subprocess.run(
        [*on_small_disk, script, "sh", BINARY, *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout == "1 out.csv earlier\n"
    assert done.stderr == "rayface: error: disk/out.csv: cannot write: No space left on device\n"


@each_command
def test_closed_pipe_costs_no_other_file(command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        run(*job(command, "-q", "-o", "-", "-o", "out.csv"), stdout=closed)
    assert Path("out.csv").read_text() == run(*job(command, "-o", "-"))[0]


@pytest.mark.parametrize("argument", ["devices", "--help"])
def test_full_standard_output_is_an_error(argument):
    with Path("/dev/full").open("w") as full:
        assert "standard output" in run(argument, stdout=full, status=1)[1]


def start_killable(*arguments, **options):
    """A shell hands a job in the background a SIGINT that is ignored."""
    return start(
        *arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options
    )


def expect_ended_cleanly(process, ending):
    process.send_signal(ending)
    assert process.wait(timeout=120) == -ending
    expect_nothing_changed()


each_ending = pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])


@each_ending
@each_command
def test_signal_while_loading(command, ending):
    os.mkfifo("in/slow.obj")
    arguments = job(command, "-o", "out.csv", "--stats", "out.json", scene="in/slow.obj")
    # Opening a FIFO waits for its reader.
    with start_killable(*arguments) as process, Path("in/slow.obj").open("w"):
        expect_ended_cleanly(process, ending)


@each_ending
@pytest.mark.parametrize("after", ["load", "prepare"])
@pytest.mark.parametrize("command", ["count", "viewfactors", "radiosity", "thermal", "sun"])
def test_signal_while_preparing_or_tracing(command, after, ending):
    arguments = job(command, *ENDLESS, "--rays", "1e11", "-o", "out.csv", "--verbose")
    with start_killable(*arguments) as process:
        assert any(line.startswith(f"{after}: ") for line in process.stderr)
        expect_ended_cleanly(process, ending)


@each_ending
@each_command
def test_signal_while_writing(command, ending):
    # The first file is whole by the time that the full pipe holds up the second.
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    os.mkfifo("in/seen.csv")
    arguments = job(command, "-o", "out.csv", "-o", "in/seen.csv", "-o", "-")
    with start_killable(*arguments, stdout=writer) as process, Path("in/seen.csv").open() as seen:
        assert seen.readline()
        expect_ended_cleanly(process, ending)
    os.close(reader)
    os.close(writer)


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))


@pytest.mark.parametrize("command", ["viewfactors", "radiosity"])
def test_matrix_that_cannot_fit_is_refused_before_the_work(command):
    arguments = job(command, "--max-edge", 8, "--rays", "5e4", "--backend", "cpu", "-q")
    line = error_line(*arguments, "-o", "out.csv", status=1, preexec_fn=limit_memory)
    assert re.search(r"million view factors needs [\d.]+ GB of memory, .*; use fewer rays", line)
    expect_nothing_changed()


def test_raw_rows_in_batches_are_those_of_the_whole_matrix():
    # 17,000 rows of 1,024 rays could fill more than one batch.
    write_scene(strip_of(17_000) + "v 0 0 9\nv 0 9 9\nv 17000 0 9\nf -3 -2 -1\n")
    arguments = ["viewfactors", "scene.obj", "--raw", "--rays", 1024]
    streamed, summary = run(*arguments)
    whole, whole_summary = run(*arguments, "-o", "-", "-o", "whole.npz")
    assert streamed == whole
    assert summary.splitlines()[2:] == whole_summary.splitlines()[2:]


def with_driver(folder):
    if not (folder / "libcuda.so.1").exists():
        pytest.skip("needs a build with CUDA")
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")]))
    return os.environ | {"LD_LIBRARY_PATH": path}


def test_old_driver_is_named_with_what_to_do():
    old = with_driver(BINARY.parent / "tests/backend/cuda/old_driver")
    advice = r"driver supports CUDA 11\.4, and this build needs .*; update it"
    assert re.search(advice, error_line("count", BOX, "--backend", "cuda", env=old, status=1))

    large = ["count", ROOM, "--rays", 2048, "--threads", 1]
    output, errors = run(*large, env=old)
    assert re.search("warning: taking the CPU: .*" + advice, errors)
    assert output.startswith("face,")


def test_missing_driver_or_card_is_named_with_what_to_do():
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    line = error_line("count", BOX, "--backend", "cuda", env=hidden, status=1)
    assert re.search("install one|check CUDA_VISIBLE_DEVICES|without the CUDA toolkit", line)
    assert "taking the CPU" not in run("count", ROOM, "--rays", 2048, "--threads", 1, env=hidden)[1]
