"""The table of guards fits the source and the threat model. `python -m tests.guards` runs it."""

import ast

import pytest

from tests.guards.table import GUARDS, ROOT

LINES = (ROOT / "design/internals/threat-model.md").read_text().splitlines()
ROWS = {row: line for line in LINES if "| " in line for row in line[2:].split(" |")[0].split(", ")}


@pytest.mark.parametrize("guard", GUARDS, ids=lambda guard: f"{guard.rows} {guard.file}")
def test_the_edit_applies_and_the_threat_model_names_its_test(guard):
    edited = guard.removed_from((ROOT / guard.file).read_text())
    if guard.file.endswith(".py"):
        ast.parse(edited)  # Broken syntax would fail any test.
    assert guard.test_id
    assert all(f"`{guard.test_name}`" in ROWS[row] for row in guard.rows.split())


def test_the_security_page_says_how_to_report_and_that_there_is_no_sandbox():
    page = " ".join((ROOT / "SECURITY.md").read_text().split())
    assert "Report a vulnerability privately" in page and "has no sandbox" in page
