"""How the examples of each language are run. A page's examples follow one another in one folder."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

from manual import LIBRARY, ROOT
from sybil.evaluators.python import PythonEvaluator


def run(*command):
    """Returns the standard output of a command that must succeed."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def bash(script):
    return run("bash", "-euo", "pipefail", "-c", script)


def shell(example):
    bash(example.parsed)


def console(example):
    """Lines that start with "$ " are commands, and the rest is their output. "..." matches any."""
    command = re.compile(r"^\$ (.*\n)", re.MULTILINE)
    printed = bash("".join(command.findall(example.parsed)))
    shown = command.sub("", example.parsed)
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


def python(example):
    """A whole program runs from a file, which the processes that it spawns can import."""
    if "__main__" in example.parsed:
        Path("example.py").write_text(example.parsed, encoding="utf-8")
        run(sys.executable, "example.py")
    else:
        PythonEvaluator()(example)


def cpp(example):
    """Compiling is slow, so a page's snippets are gathered for `run_cpp`."""
    place = f'#line {example.line + 1} "{example.path}"\n'
    example.namespace.setdefault("cpp_snippets", []).append(place + example.parsed)


def run_cpp(snippets):
    """Runs the snippets as the body of one `main`."""
    headers = "#include <iostream>\n#include <rayface/rayface.hpp>\n"
    Path("example.cpp").write_text(f"{headers}int main() {{\n{''.join(snippets)}}}\n", "utf-8")
    compiler = os.environ.get("CXX", "c++")
    flags = ["-std=c++20", f"-I{ROOT / 'include'}", f"-Wl,-rpath,{LIBRARY.parent}"]
    run(compiler, *flags, "example.cpp", LIBRARY, "-o", "example")
    run("./example")


EVALUATORS = {"sh": shell, "console": console, "python": python, "cpp": cpp}
