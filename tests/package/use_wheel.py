"""Uses the installed Python package on the given meshes. Run it outside the checkout."""

import importlib.metadata
import re
import sys
from pathlib import Path

import rayface

for path in sys.argv[1:]:
    counts = rayface.count(rayface.Scene(path), rays=10)
    assert set(counts.hit_front) == {10}, path

assert rayface.__version__ == importlib.metadata.version("rayface")
files = {file.name for file in importlib.metadata.files("rayface")}
assert {"_core.pyi", "py.typed", "fonts-dejavu-core.txt", "nanobind.txt"} <= files

# This machine has the libraries too, so what shows that they are carried is where they came from.
ours = r"\S+/lib(?:csv|erfa|fmt|icu|meshopt|spdlog|tbb[-.]|tinyobj|zip)\S*"
loaded = set(re.findall(ours, Path("/proc/self/maps").read_text()))
assert any("meshopt" in library for library in loaded)
assert all(library.startswith(sys.prefix) for library in loaded), loaded
