"""The verbs that need no daemon."""

import argparse
import tomllib

import pytest

from tests.rig.speech import spoken
from yazses.cli.main import build_parser
from yazses.config.files import MAX_BYTES


def all_parsers(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield from all_parsers(child)


def test_every_verb_has_an_example():
    assert [p.prog for p in all_parsers(build_parser()) if "example:" not in p.format_help()] == []


@pytest.mark.parametrize("arguments", [[], ["dance"], ["record"], ["last", "0"], ["config"]])
def test_wrong_use_exits_with_2(bare, arguments):
    assert bare.yazses(*arguments).returncode == 2


def test_output_is_utf8_in_any_locale(bare):
    result = bare.yazses("interpret", "Grüße", PYTHONIOENCODING="ascii")
    assert result.stdout == '[{"text": "Grüße"}]\n'


def test_config(bare):
    assert bare.yazses("config", "path").stdout == f"{bare.config_dir}/config.toml\n"
    assert bare.yazses("config", "set", "hotkey.key", "F9").returncode == 0
    assert tomllib.loads(bare.yazses("config", "show").stdout)["hotkey"]["key"] == "f9"
    assert "Did you mean hotkey.key?" in bare.yazses("config", "set", "hotkey.kye", "f9").stderr


def own_file(desktop, name, content):
    (file := desktop.config_dir / name).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


def test_config_set_changes_one_key_and_show_reports_a_slip(bare):
    before = (
        '[audio]\r\ndevice = "USB\xa0Mic"\r\n[hotkey]\r\nkey = "f8"\r\nlatch = True\r\n'.encode()
    )
    file = own_file(bare, "config.toml", before)
    assert bare.yazses("config", "set", "hotkey.key", "f9").returncode == 0
    assert file.read_bytes() == before.replace(b"f8", b"f9")
    shown = bare.yazses("config", "show")
    assert tomllib.loads(shown.stdout)["hotkey"]["latch"] is True
    assert "config.toml:5 is not valid TOML: write true, not True" in shown.stderr


def test_a_grammar_that_is_skipped_is_named(bare):
    own_file(bare, "grammars/my.txt", b"sign off -> text: Ada")
    assert "my.txt is skipped" in bare.yazses("commands").stderr


def test_editing_the_vocabulary_leaves_its_other_lines_as_they_are(bare):
    file = own_file(bare, "vocabulary.txt", "# a\u2028b\r\nOld\r\nKept".encode("utf-16"))
    bare.yazses("vocab", "add", "Grafana")
    bare.yazses("vocab", "remove", "old")
    assert file.read_bytes() == "Grafana\r\n# a\u2028b\r\nKept\r\n".encode("utf-16")


def test_the_vocabulary_cannot_grow_past_its_limit_and_can_be_brought_back(bare, tmp_path):
    full = b"Kept\n".ljust(MAX_BYTES - 1, b"#") + b"\n"
    file = own_file(bare, "vocabulary.txt", full)
    for growth in (["add", "Grafana"], ["scan", str(tmp_path)]):
        refused = bare.yazses("vocab", *growth)
        assert (refused.returncode, file.read_bytes()) == (1, full)
        assert "would be over 1 MiB. Nothing was changed." in refused.stderr
    file.write_bytes(b"One\nTwo\n" + full)
    assert "still over 1 MiB" in bare.yazses("vocab", "remove", "One").stderr
    assert bare.yazses("vocab", "remove", "Two").stderr == ""
    assert bare.yazses("vocab", "list").stdout == "Kept\n"


def test_a_wrong_model_flag_is_not_blamed_on_the_setting(bare):
    refused = bare.yazses("transcribe", "--model", "smal", spoken("Hello."))
    assert "--model cannot be 'smal'" in refused.stderr


def test_a_wrong_reviser_is_not_blamed_on_the_model(bare):
    started = bare.yazses("start", YAZSES_STT_REVISER="Smal")
    assert started.returncode == 1
    assert "stt.reviser cannot be 'smal'. Did you mean small?" in started.stderr
