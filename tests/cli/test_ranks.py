"""Under a real mpirun, on this machine's loopback and shared memory."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from program import BINARY, ENDLESS, PLATES, ROOT, files, run, strip_of, write_scene

ROOM = ROOT / "scenes/room.obj"
LAUNCHER = shutil.which(os.environ.get("RAYFACE_MPIEXEC", "mpiexec"))
if not LAUNCHER or not BINARY.with_name("librayface-mpi.so").exists():
    pytest.skip("needs MPI, and a build with it", allow_module_level=True)

OPEN_MPI = "--allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader"
# By what the launcher's version says: Open MPI 4, Open MPI 5 and MPICH.
OPTIONS = {
    r"OpenRTE|Open MPI\) 4": f"{OPEN_MPI} --mca oob_tcp_if_include lo"
    " --mca odls_base_sigkill_timeout 0",
    "Open MPI": OPEN_MPI,
    "HYDRA": "-iface lo",
}
VERSION = subprocess.check_output([LAUNCHER, "--version"], text=True)
MPIRUN = [LAUNCHER, *next(OPTIONS[name] for name in OPTIONS if re.search(name, VERSION)).split()]


def launch(*words, status=0, **options):
    """Returns standard output and standard error, having checked the exit status."""
    done = subprocess.run(
        [*MPIRUN, *map(str, words)], capture_output=True, timeout=120, check=False, **options
    )
    assert done.returncode == status, done.stderr.decode()
    return done.stdout.decode(), done.stderr.decode()


def on_ranks(ranks, *arguments, **options):
    return launch("-n", ranks, BINARY, *arguments, **options)


def first_on_rank(rank, script):
    """Goes before a job. Debian 13's mpiexec crashes on jobs that are joined with a colon."""
    on_rank = f'[ "${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}" = {rank} ]'
    return ["sh", "-c", f'if {on_rank}; then {script}; fi; exec "$@"', "sh"]


@contextmanager
def endless_ranks(*options):
    """Yields the launcher of two ranks that are tracing, and the process id of the second."""
    job = [BINARY, "count", "scene.obj", *ENDLESS, "-o", "out.csv", "--verbose"]
    command = [*MPIRUN, *options, "-n", "2", *first_on_rank(1, "echo $$"), *job]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **streams) as mpirun:
        try:
            worker = int(mpirun.stdout.readline())
            assert any(line.startswith("prepare: ") for line in mpirun.stderr)
            yield mpirun, worker
        finally:
            mpirun.terminate()


def only_error(errors):
    (line,) = (line for line in errors.splitlines() if "rayface: " in line)
    return line


def expect_the_same_files(ranks, *arguments):
    """Files that are named out.* are compared, and so are the counts in the summary."""

    def outputs():
        found = {path.name: path.read_bytes() for path in Path().glob("out.*")}
        for name in found:
            Path(name).unlink()
        return found

    def untimed(errors):
        return [line for line in errors.splitlines() if not re.match("Took|Traced|Shared", line)]

    output, errors = run(*arguments, "--stats", "one.json")
    alone = outputs()
    shared_output, shared_errors = on_ranks(ranks, *arguments, "--stats", "all.json")
    assert output or alone
    assert (shared_output, outputs()) == (output, alone)
    assert untimed(shared_errors) == untimed(errors)
    assert f"Shared among {ranks} ranks" in shared_errors
    one, many = (json.loads(Path(name).read_text()) for name in ("one.json", "all.json"))
    assert (many["rays"], many["faces"]) == (one["rays"], one["faces"])


@pytest.mark.parametrize(
    ("ranks", "job"),
    [
        (2, "count --rays 100"),
        (3, "count --rays 50 --two-sided --flip --seed 5 -o out.npz --per-ray out.npy"),
        (4, "count --rays 20 --hits all --by material -o out.csv -o out.png --size 64x64"),
        (2, "viewfactors --tolerance 0.02 -o out.npz"),
        (3, "viewfactors --by object --tolerance 0.002 --two-sided"),
        (3, "viewfactors --raw --rays 64 --max-edge 0.7 --from sofa --to shell"),
        (2, "sun --up z --place 48,11 --sky-rays 32 --two-sided --rays 2 -o out.csv"),
        (3, "sun --up z --directions sun.csv --rays 9 --sky-patches --per-direction out.npz"),
    ],
)
def test_ranks_write_the_bytes_of_one_process(ranks, job):
    Path("sun.csv").write_text("azimuth,altitude\n180,45\n90,10\n")
    command, *options = job.split()
    expect_the_same_files(ranks, command, ROOM, *options)


@pytest.mark.parametrize("job", ["count --per-ray out.npy", "viewfactors", "sun --up z"])
def test_ranks_may_outnumber_the_faces(job):
    command, *options = job.split()
    expect_the_same_files(3, command, "scene.obj", *options)


def test_meshes_and_tables_travel_in_several_pieces():
    write_scene(strip_of(100_000))
    expect_the_same_files(2, "count", "scene.obj", "--rays", 90, "--per-ray", "out.npy")


def test_scene_on_standard_input_reaches_all_ranks():
    output, _ = on_ranks(2, "count", "-", input=PLATES.encode())
    assert output == run("count", "scene.obj")[0]


def test_one_rank_prints_the_whole_table_and_not_a_preview():
    write_scene(strip_of(50))
    assert on_ranks(1, "count", "scene.obj")[0] == run("count", "scene.obj")[0]


def test_other_commands_run_once_and_say_so():
    arguments = ["radiosity", ROOT / "scenes/cornell_box.obj", "--rays", 64]
    output, errors = on_ranks(2, *arguments)
    assert output == run(*arguments)[0]
    assert "rank 0 does it alone" in errors
    assert on_ranks(2, "--version")[0] == run("--version")[0]


def test_default_binding_is_undone_and_a_chosen_one_is_kept():
    def threads(errors):
        return re.search(r"(\d+) threads?", errors)[1]

    arguments = ["count", "scene.obj", "--backend", "cpu"]
    assert threads(on_ranks(1, *arguments)[1]) == threads(run(*arguments)[1])
    assert threads(launch("--bind-to", "hwthread", "-n", 1, BINARY, *arguments)[1]) == "1"


@pytest.mark.parametrize("binding", [[], ["--bind-to", "hwthread"]])
def test_each_of_several_ranks_keeps_only_a_chosen_binding(binding):
    with endless_ranks(*binding) as (_, worker):
        cores = os.sched_getaffinity(worker)
    assert len(cores) == (1 if binding else len(os.sched_getaffinity(0)))


@pytest.mark.parametrize(
    ("arguments", "words"), [(["absent.obj"], "absent.obj"), (["scene.obj", "--ray"], "--ray")]
)
def test_bad_input_is_one_message(arguments, words):
    assert words in only_error(on_ranks(3, "count", *arguments, status=2)[1])


def test_rank_without_memory_ends_an_endless_job_with_one_message():
    Path("out.csv").write_text("earlier")
    write_scene(strip_of(500_000))
    job = [BINARY, "count", "scene.obj", *ENDLESS, "--rays", "1e9", "-o", "out.csv"]
    small = first_on_rank(2, f"ulimit -d {100 << 10}")
    _, errors = launch("-n", 3, *small, *job, status=1)
    assert re.search("rank 2: .*memory", only_error(errors))
    assert Path("out.csv").read_text() == "earlier"
    assert files() == ["out.csv", "scene.obj"]


def test_rank_that_is_killed_ends_all():
    with endless_ranks() as (mpirun, worker):
        os.kill(worker, signal.SIGKILL)
        mpirun.communicate(timeout=120)
    assert mpirun.returncode != 0
    assert files() == ["scene.obj"]


def test_ranks_with_jobs_of_their_own_are_refused_unless_mpi_is_off():
    other_job = first_on_rank(1, 'set -- "$1" count scene.obj -o b.csv')
    farm = ["-n", 2, *other_job, BINARY, "count", "scene.obj", "-o", "a.csv"]
    assert "RAYFACE_MPI=0" in only_error(launch(*farm, status=2)[1])
    launch(*farm, env=os.environ | {"RAYFACE_MPI": "0"})
    assert files() == ["a.csv", "b.csv", "scene.obj"]


@pytest.mark.skipif("HYDRA" in VERSION, reason="MPICH leaves each rank to say so")
def test_program_without_its_plug_in_says_so_once():
    bare = shutil.copy(BINARY, Path("rayface").resolve())
    _, errors = launch("-n", 3, bare, "count", "scene.obj", status=2)
    assert "started on 3 ranks, but this rayface was built without MPI" in only_error(errors)


def test_tasks_that_mpi_does_not_join_are_refused():
    # What srun sets when it has no plug-in for MPI. Each task is then a world of its own.
    task = {
        "SLURM_PROCID": "0",
        "SLURM_STEP_NUM_TASKS": "2",
        "OMPI_MCA_ess_singleton_isolated": "1",
    }
    alone = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self"}
    _, errors = run("count", "scene.obj", env=os.environ | task | alone, status=2)
    assert "does not join them" in only_error(errors)


def test_run_without_a_launcher_loads_no_mpi():
    _, loaded = run("count", "scene.obj", env=os.environ | {"LD_DEBUG": "files"})
    assert "libtbb" in loaded
    assert not re.search(r"libmpi|rayface-mpi", loaded)
