import argparse
import re
import shlex
from pathlib import Path

import pytest

import vsum_core
from vsum_core.cli.parser import build_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_command_and_option_is_documented():
    (commands,) = [a.choices for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction)]
    options = {a.option_strings[0] for c in commands.values() for a in c._actions if a.option_strings} - {
        "-h"
    }
    assert [
        word for word in [*(f"vsum {name}" for name in commands), *options] if word not in text_of("cli.md")
    ] == []


def test_every_public_name_and_setting_is_documented():
    names = [*vsum_core.__all__, *vsum_core.Settings.__annotations__]
    assert [name for name in names if f"`{name}" not in text_of("python.md")] == []
    assert all(getattr(vsum_core, name) for name in vsum_core.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_parse_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for line in re.findall(
        r"^(?:uv run )?vsum (.+)$", "\n".join(re.findall(r"```sh\n(.*?)```", text, re.S)), re.M
    ):
        assert build_parser().parse_args(shlex.split(line, comments=True)).command
    targets = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
