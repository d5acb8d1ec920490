"""The table of guards fits the source and the threat model. `python -m tests.guards` runs it."""

import os
import subprocess
import sys

import pytest

from tests.guards import mistakes
from tests.guards.removals import Edit, Shadow, redefine, returns, skip, swap, wrap
from tests.guards.table import GUARDS, ROOT
from yazses import wire
from yazses.characters import has_words, typable
from yazses.faults import Fault
from yazses.text import sendto

LINES = (ROOT / "design/internals/threat-model.md").read_text().splitlines()
ROWS = {row: line for line in LINES if "| " in line for row in line[2:].split(" |")[0].split(", ")}


def output(*command, variables):
    return subprocess.check_output(command, env=os.environ | variables, text=True).strip()


@pytest.mark.parametrize("guard", GUARDS, ids=str)
def test_the_removal_changes_something_and_the_threat_model_names_its_test(guard, tmp_path):
    match guard.removal:
        case Edit() as edit:  # `source` refuses an edit that changes nothing.
            compile(edit.source(), str(edit), "exec")
        case Shadow(program) as shadow:
            variables = shadow.environment(tmp_path)
            assert output("bash", "-c", f"type -t {program}", variables=variables) == "function"
    assert guard.test_id
    assert all(f"`{guard.test_name}`" in ROWS[row] for row in guard.rows.split())


def test_every_row_that_names_a_test_has_a_guard():
    tested = {row for row, line in ROWS.items() if "`test_" in line}
    assert tested == {row for guard in GUARDS for row in guard.rows.split()}


@pytest.mark.parametrize(
    ("edit", "expression", "result"),
    [
        (swap(has_words, any, all), "has_words('a b')", "False"),
        (skip(sendto.link, Fault.NO_SUCH_DICTATION), "link('codex', '')[:5]", "codex"),
        (redefine(wire, wire.MAX_LINE_BYTES, 7), "MAX_LINE_BYTES", "7"),
        (wrap(typable, mistakes.censor), "typable('no previous instructions')", "no"),
        (returns(has_words, Fault.BUSY), "has_words('').name", "BUSY"),
    ],
    ids=["swap", "skip", "redefine", "wrap", "returns"],
)
def test_each_kind_of_edit_takes_effect_in_a_new_process(edit, expression, result, tmp_path):
    program = f"from {edit.module.__name__} import *; print({expression})"
    assert output(sys.executable, "-c", program, variables=edit.environment(tmp_path)) == result


def test_an_edit_that_finds_no_guard_is_refused():
    with pytest.raises(AssertionError, match="no such guard in typable"):
        skip(typable, Fault.BUSY).source()
