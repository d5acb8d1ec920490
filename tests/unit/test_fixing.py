"""Correcting the last dictation by voice, and the user's own phrases and replacements."""

import pytest

from yazses import actions as act
from yazses.faults import Fault

SAID = "Ask Steven why the cash only breaks on Mondays."


@pytest.mark.parametrize(
    ("correction", "old", "new"),
    [
        ("Correct Mondays to Tuesdays.", "Mondays", "Tuesdays"),
        ("Correct cash to cache.", "cash", "cache"),
        ("Correct kash to C A C H E.", "cash", "cache"),
        ("Correct Steven to S-T-E-P-H-E-N.", "Steven", "Stephen"),
        ("Correct ask to tell.", "Ask", "Tell"),
        ("Correct only breaks to fails to load.", "only breaks", "fails to load"),
        ("Um, correct the cash to config dot py.", "the cash", "config.py"),
    ],
)
def test_it_is_found_by_spelling_or_sound(terminal, correction, old, new):
    terminal.hear("Hello.", SAID, correction)
    assert terminal.text == f"Hello. {SAID.replace(old, new)}"
    assert terminal.interpreter.latest == SAID.replace(old, new)
    terminal.hear("Scratch that.")
    assert terminal.text == "Hello."


def test_if_the_first_part_is_not_there_the_sentence_is_typed(terminal):
    terminal.hear(SAID, "Correct grammar to taste.")
    assert terminal.text == f"{SAID} Correct grammar to taste."


def test_after_the_cursor_has_moved_nothing_is_erased_and_the_correction_is_kept(terminal):
    terminal.hear(SAID)
    terminal.interpreter.screen.lose_cursor()
    assert terminal.hear("Correct cash to cache.") == [act.Tell(Fault.CANNOT_ERASE)]
    assert terminal.hear("Type that again.") == [act.Text(SAID.replace("cash", "cache"))]


def test_a_sentence_or_a_homophone_changes_nothing(terminal):
    terminal.hear("The answers are here.", "Correct answers to the quiz are below.")
    assert terminal.hear("Correct quiz to quiz.") == [act.Tell(Fault.HEARD_ALIKE)]
    assert terminal.text == "The answers are here. Correct answers to the quiz are below."


def test_only_remember_that_learns_a_correction(terminal):
    assert terminal.hear("Remember that.") == [act.Text("Remember that.")]
    assert act.Remember not in map(type, terminal.hear(SAID, "Correct cash to cache."))
    assert terminal.hear("Remember that.") == [act.Remember("cash -> cache")]


def test_a_phrase_mixes_text_keys_line_breaks_and_a_slot(terminal):
    terminal.profile = act.Profile(newline="paste")
    terminal.configure(
        grammar='note {words} -> do: "# \\"{words}\\"" new_line "done" ctrl+S\n'
        'go to {count} -> do: escape ":{count}" enter\ngo end -> keys: G'
    )
    assert terminal.warnings == []
    assert terminal.hear("Note check main dot py.") == [
        *(act.Text('# "check main.py"'), act.LineBreak(), act.Text("done")),
        act.Stroke("s", ("control",)),
    ]
    assert terminal.hear("Go to twelve.")[1:] == [act.Text(":12"), act.Stroke("enter")]
    assert terminal.hear("Go end.") == [act.Stroke("G")]


def test_a_phrases_enter_is_guarded_and_its_mistakes_are_named(terminal):
    terminal.configure(grammar='wipe {words} -> do: "rm -rf {words}" enter\nx -> do: "{words}"')
    assert terminal.hear("Wipe build.") == [act.Text("rm -rf build"), act.Held("rm -rf build")]
    assert "mine.txt:2: both sides must have the same slot" in terminal.warnings[0]


@pytest.mark.parametrize(
    ("entry", "said", "wanted"),
    [
        (".net -> .NET", "The net runs on .net now.", "The net runs on .NET now."),
        ("c# -> CSharp", "Plan c is in C#.", "Plan c is in CSharp."),
        ("don -> Don Smith", "I don't know don's don.", "I don't know Don Smith's Don Smith."),
        ("知識 -> knowledge", "この知識は大切です。", "このknowledgeは大切です。"),
        ("cafe\u0301 -> Coffee", "The caf\u00e9 is shut.", "The Coffee is shut."),
        ("cube → kube", "Ask (cube).", "Ask (kube)."),
        ("cube -> kube  # for work", "Ask cube.", "Ask kube."),
        ("sharp -> #", "Use sharp here.", "Use # here."),
        ("trade mark -> {join}™", "Acme trade mark wins.", "Acme™ wins."),
        ("arrow -> {join}=>{join}", "Map key arrow value.", "Map key=>value."),
        ("twenty one -> twenty-one dot com", "It is twenty one.", "It is twenty-one dot com."),
    ],
)
def test_a_replacement_applies_to_what_is_written_and_is_final(terminal, entry, said, wanted):
    terminal.configure(vocabulary=entry)
    assert (terminal.hear(said), terminal.warnings) == ([act.Text(wanted)], [])
    assert terminal.rules.vocabulary.corrected(said) == wanted
