"""The manual names only things that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("design/*/*.md"), *ROOT.glob("packaging/**/*.md")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_threat_model_names_real_tests():
    named = set(
        re.findall(r"`(test_\w+)`", (ROOT / "design/internals/threat-model.md").read_text("utf-8"))
    )
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    assert named and named <= set(re.findall(r"def (test_\w+)", source))
