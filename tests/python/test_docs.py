"""The manual's Python examples run as they stand, one after another."""

import re

from samples import ROOT, SCENES


def test_examples_run(tmp_path, monkeypatch):
    (tmp_path / "scenes").symlink_to(SCENES)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert examples
    names = {}
    for example in examples:
        if "import torch" not in example:
            exec(example, names)
