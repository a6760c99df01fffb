"""The manual's examples run as they stand. One that cannot has a skip comment, with the reason."""

import importlib.util
import os
import shutil

import pytest
from languages import EVALUATORS, run_cpp
from manual import BINARY, PAGES, ROOT, name_of
from markdown_it import MarkdownIt
from sybil import Sybil
from sybil.parsers.markdown import CodeBlockParser, SkipParser

PARSER = Sybil([SkipParser(), *(CodeBlockParser(*pair) for pair in EVALUATORS.items())])
# Its commands are benchmarks, which take minutes.
BENCHMARKS = ROOT / "docs/performance.md"
# Lets root start more ranks than there are cores, over loopback and shared memory.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


@pytest.fixture(scope="module")
def conditions():
    """The names that the pages' skip comments may test."""
    return {
        "has_mpi": shutil.which("ompi_info") and BINARY.with_name("librayface-mpi.so").exists(),
        "has_torch_gpu": importlib.util.find_spec("torch")
        and importlib.import_module("torch").cuda.is_available(),
    }


@pytest.fixture
def _checkout(tmp_path, monkeypatch):
    """Stands in for the root of a built checkout, with rayface on the PATH."""
    (tmp_path / "scenes").symlink_to(ROOT / "scenes")
    (tmp_path / "build").symlink_to(BINARY.parent)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(BINARY.parent), prepend=os.pathsep)
    for name, value in OPEN_MPI.items():
        monkeypatch.setenv(name, value)


@pytest.mark.usefixtures("_checkout")
@pytest.mark.parametrize("page", [page for page in PAGES if page != BENCHMARKS], ids=name_of)
def test_examples_run(page, conditions, subtests):
    document = PARSER.parse(page)
    document.namespace.update(conditions)
    for example in document.examples():
        with subtests.test(line=example.line):
            example.evaluate()
    if snippets := document.namespace.get("cpp_snippets"):
        run_cpp(snippets)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_example_is_overlooked(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    languages = {token.info for token in tokens if token.type in ("fence", "code_block")}
    assert languages <= {"text", *EVALUATORS}
