"""The `rayface` command. It lies outside the package, so as not to wait for NumPy to load."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "rayface" / "rayface", sys.argv)
