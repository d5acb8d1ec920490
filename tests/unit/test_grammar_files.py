import os
from typing import get_args

import pytest

from yazses import actions as act
from yazses.config.reader import load_settings
from yazses.config.rules import fingerprint, profile_of, role_of
from yazses.config.writer import set_setting

MINE = (
    "# Mine\n[phrases]\nsign off -> text: Grüße\nsave it -> keys: escape ctrl+s\nnew line -> off\n"
)
SAMPLES = {"{keys}": "tab", "{count}": "2", "{words}": "alpha bravo"}
AFTER_AN_ANNOUNCEMENT = "read_again", "read_all", "allow", "deny"
"""Until an agent has reported something, these are ordinary words."""


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_phrase_of_every_grammar_does_something_but_not_inside_a_sentence(terminal, language):
    terminal.configure(f'[stt]\nlanguage = "{language}"\n[sendto]\nenabled = true')
    assert terminal.warnings == []
    for phrase in terminal.rules.grammar.phrases():
        said = phrase.written.partition(" -> ")[0]
        for slot, sample in SAMPLES.items():
            said = said.replace(slot, sample)
        assert terminal.rules.grammar.match(f"{said.capitalize()}.").verb == phrase.meaning.verb
        terminal.hear(
            "press control c", "rm -rf some bravo", "correct bravo to alpha", "press enter"
        )
        said = said.replace("bravo", "to charlie") if phrase.meaning.verb == "correct" else said
        is_typed = act.Text(f" {said}") in terminal.hear(said)
        assert is_typed == (phrase.meaning.verb in AFTER_AN_ANNOUNCEMENT)
        inside = f"We like {said} a lot".replace("case alpha bravo", "case")
        assert terminal.hear("press control c", inside) == [act.Text(inside)]


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_key_modifier_and_count_can_be_pressed(terminal, language):
    terminal.configure(f'[stt]\nlanguage = "{language}"')
    tables = terminal.rules.grammar.tables
    for words, key in tables["keys"].items():
        assert terminal.hear(f"press {' '.join(words)}") == [act.Stroke(key)]
    for words, modifier in tables["modifiers"].items():
        assert terminal.hear(f"press {' '.join(words)} x") == [act.Stroke("x", (modifier,))]
    for words, times in tables["repeats"].items():
        said = " ".join(words).replace("count", "7")
        assert len(terminal.hear(f"press tab {said}")) == int(times.replace("count", "7"))


def test_german(terminal):
    assert terminal.hear("Neue Zeile.") == [act.Text("Neue Zeile.")]
    terminal.configure('[stt]\nlanguage = "de"\n[text]\ndrop_fillers = true')
    terminal.hear("Streich das.", "Äh, um drei Uhr bitte.", "Lösche die letzten zwei Wörter.")
    terminal.hear("Drücke dreimal nach unten.", "Drücke Eingabe!")
    assert (terminal.keys, terminal.submitted) == (["down"] * 3, ["Um drei"])


@pytest.mark.parametrize(
    "content",
    [
        MINE,
        MINE.encode("utf-8-sig"),
        MINE.encode("utf-16"),
        MINE.replace("\n", "  \r\n\r\n"),
        MINE.upper().replace("GRÜSSE", "Grüße"),
    ],
)
def test_a_users_file_extends_and_disables_however_it_was_saved(terminal, content):
    terminal.configure(grammar=content)
    terminal.hear("Sign off.", "New line.", "Save it.")
    assert (terminal.text, terminal.keys) == ("Grüße New line.", ["escape", "ctrl+s"])
    assert terminal.warnings == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("no arrow here", "expected `words -> meaning`"),
        ("deploy -> run: make deploy", "expected `text: …`"),
        ("x -> keys: hyper+x", "unknown modifier 'hyper'"),
        ("x -> keys: entre", "unknown key 'entre'"),
        ("x {words} -> scratch", "scratch takes no slot"),
        ("{words} -> literal", "starts with a word"),
        ("nwe line -> off", "no such phrase"),
        ("[phrazes]", "unknown section"),
        ("x -> send: http", "unknown target"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_still_load(terminal, line, cause):
    terminal.configure(grammar=f"one two -> text: a\n{line}\n[phrases]\nthree -> text: b")
    [warning] = terminal.warnings
    assert "mine.txt:2: " in warning and cause in warning
    terminal.hear("1, 2", "three", "press enter")
    assert terminal.submitted == ["a b"]


def test_an_unreadable_file_is_named_and_the_others_still_load(terminal):
    terminal.configure(grammar="grüße -> text: x".encode("latin-1"))
    assert "mine.txt:1 is not UTF-8" in terminal.warnings[0]
    assert terminal.hear("press tab") == [act.Stroke("tab")]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("my.txt", "'my' is a language's code, and stt.language is 'en'. Name it my-phrases.txt"),
        ("AI.md", "ends in .txt"),
        ("work", "ends in .txt"),
        ("work/mine.txt", "it is a folder"),
    ],
)
def test_no_file_is_skipped_in_silence(terminal, name, cause):
    before = fingerprint()
    (file := terminal.home / "grammars" / name).parent.mkdir(exist_ok=True)
    file.write_text(MINE)
    assert fingerprint() != before
    terminal.configure()
    [warning] = terminal.warnings
    assert f"grammars{os.sep}{name.partition('/')[0]} is skipped" in warning and cause in warning


@pytest.mark.beyond_wine
def test_a_broken_link_is_named_but_hidden_files_and_backups_are_not(terminal):
    for name in (".mine.txt.swp", "mine.txt~", "#mine.txt#", "my-phrases.txt"):
        (terminal.home / "grammars" / name).write_text("sign off -> text: Ada")
    (terminal.home / "grammars/moved.txt").symlink_to("nowhere")
    terminal.configure()
    [warning] = terminal.warnings
    assert "moved.txt is skipped" in warning
    assert terminal.hear("Sign off.") == [act.Text("Ada")]


@pytest.mark.parametrize("section", sorted(set(get_args(act.Role)) - {"", "gui"}))
def test_a_list_of_names_can_be_added_to_and_taken_from(terminal, section):
    shipped = next(iter(terminal.rules.grammar.tables[section].values()))
    terminal.configure(grammar=f"[{section}]\nMy-Tool | org.b.B2 | gone\nGone -> off\nx -> y")
    roles = [role_of(it, terminal.rules.grammar) for it in (shipped, "my-tool", "org.b.b2", "gone")]
    assert roles == [section, section, section, ""]
    [warning] = terminal.warnings
    assert "mine.txt:4: expected `name | other name`" in warning


def test_applications(terminal):
    set_setting("applications.Org.My-Term.delivery", "Paste")
    set_setting("applications.firefox.kind", "gui")
    set_setting("applications.slack.newline", "space")
    settings = load_settings(pytest.fail)

    def profile(application):
        return profile_of(application, settings, terminal.rules.grammar)

    assert profile("org.my-term") == act.Profile(delivery="paste")
    assert profile("firefox") == profile("org.gnome.gedit") == act.GUI
    assert profile("unheard-of") == profile("") == profile("slack") == act.Profile()
