"""The manual's pages, and the build that they describe. RAYFACE names the binary."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BINARY = Path(os.environ.get("RAYFACE", ROOT / "build/rayface")).resolve()
LIBRARY = Path(os.environ.get("RAYFACE_LIBRARY", ROOT / "build/tools/package/librayface.so"))


def name_of(page):
    return str(page.relative_to(ROOT))
