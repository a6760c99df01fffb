"""The links, anchors and options that the manual names exist, and it leaves none out."""

import functools
import re
import subprocess
from urllib.parse import urlsplit

import pytest
from manual import BINARY, PAGES, ROOT, name_of
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

MARKDOWN = MarkdownIt().enable("table").use(anchors_plugin, max_level=6)
OTHER_PAGES = [ROOT / "CHANGELOG.md", ROOT / "scenes/README.md", ROOT / "tests/fuzz/README.md"]
OPTION = re.compile(r"--[a-z][a-z-]*")


@functools.cache
def html_of(page):
    return MARKDOWN.render(page.read_text(encoding="utf-8"))


def links_of(page):
    """The file and the anchor of each link or picture that stays within the project."""
    for link in map(urlsplit, re.findall(r' (?:href|src)="([^"]*)"', html_of(page))):
        if not link.scheme:
            yield (page.parent / link.path).resolve() if link.path else page, link.fragment


def help_of(*command):
    return subprocess.check_output([BINARY, *command, "--help"], encoding="utf-8")


@pytest.fixture(scope="module")
def options():
    commands = re.findall(r"^  ([a-z]+) ", help_of(), re.MULTILINE)
    assert "count" in commands
    return {option for command in commands for option in OPTION.findall(help_of(command))}


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in links_of(page):
        assert file.exists()
        if anchor:
            assert anchor in re.findall(r'<h\d id="([^"]*)"', html_of(file)), name_of(file)


def test_readme_lists_every_page():
    readme, *pages = PAGES
    assert set(pages) <= {file for file, _ in links_of(readme)}


def test_every_option_is_described(options):
    assert options <= {option for page in PAGES for option in OPTION.findall(html_of(page))}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_options_in_tables_exist(page, options):
    first_cells = re.findall(r"<tr>\n<td[^>]*>(<code>-.*)</td>", html_of(page))
    assert set(OPTION.findall(" ".join(first_cells))) <= options
