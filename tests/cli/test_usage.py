"""Help, bad usage and bad input."""

import os
import re

import pytest
from program import PLATES, count_rows, error_line, run, write_scene

NO_GPU = os.environ | {"CUDA_VISIBLE_DEVICES": ""}


def test_help_lists_commands_and_their_options():
    assert {"count", "devices"} <= set(run("--help")[0].split())
    assert {"SCENE", "--rays", "--per-ray", "--two-sided"} <= set(run("count", "--help")[0].split())


def test_cast_takes_the_options_of_the_faces_rays_but_does_not_offer_them():
    assert not {"--seed", "--two-sided"} & set(run("cast", "--help")[0].split())
    assert "absent.npy" in error_line("cast", "scene.obj", "absent.npy", "--seed", 1, "--two-sided")


@pytest.mark.parametrize("command", [[], ["count"]])
def test_version_needs_no_other_argument(command):
    assert re.fullmatch(r"rayface \d+\.\d+\.\d+\n", run(*command, "--version")[0])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "a command is needed"),
        ("cuont scene.obj", "'cuont' is not a command"),
        ("count", "SCENE is required"),
        ("count absent.obj", "absent.obj"),
        ("count scene.obj other.obj", "other.obj"),
        ("count scene.obj --colour", "--colour"),
        ("count scene.obj --rays", "--rays"),
        ("count scene.obj --by colour", "face|object|group|material"),
        ("count scene.obj --backend opencl", "auto|cuda|cpu"),
        ("count scene.obj --seed -1", "--seed"),
        ("count scene.obj --seed 18446744073709551616", "--seed"),
        ("count scene.obj --threads 1e6", "--threads"),
        ("count scene.obj --rays 9e15", "rays"),
    ],
)
def test_bad_usage_gets_one_line_with_the_cause(arguments, cause):
    assert cause in error_line(*arguments.split())


@pytest.mark.parametrize("rays", ["0", "-1", "1.5", "1e-3", "1e30", "nan", "inf", "0x10", "1k"])
def test_rays_must_be_a_positive_whole_number(rays):
    assert f"'{rays}' is not a whole number" in error_line("count", "scene.obj", "--rays", rays)


@pytest.mark.parametrize(("text", "rays"), [("1", "1"), ("010", "10"), ("2.5E3", "2500")])
def test_rays_are_read_in_decimal(text, rays):
    assert count_rows("--rays", text)[0]["rays"] == rays


def test_last_of_a_repeated_option_wins():
    assert count_rows("--rays", 5, "--rays", 7)[0]["rays"] == "7"


def test_options_may_come_before_the_scene():
    assert run("--quiet", "count", "-o", "a.csv", "-o", "b.csv", "scene.obj") == ("", "")


@pytest.mark.parametrize("option", ["-o", "--stats"])
def test_empty_file_name_is_refused(option):
    assert "empty" in error_line("count", "scene.obj", option, "")


def test_bad_scene_is_named_with_its_line():
    write_scene(PLATES + "f 1 2 99\n")
    assert "scene.obj:16: " in error_line("count", "scene.obj", "--quiet")


def test_line_end_in_a_file_name_does_not_break_the_message():
    assert "two?lines.obj" in error_line("count", "two\nlines.obj")


def test_cuda_without_a_gpu_is_an_error():
    assert "CUDA" in error_line("count", "scene.obj", "--backend", "cuda", status=1, env=NO_GPU)


def test_devices_says_why_there_is_no_gpu():
    assert re.match(r"CUDA cannot be used: \S", run("devices", env=NO_GPU)[0])
