"""The verbs that need no daemon."""

import argparse
import os
import tomllib

import av
import pytest

from tests.rig.speech import spoken, words
from yazses.cli.main import build_parser

SAID = "Then write down what changed."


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


def test_transcribe_reads_a_file_by_its_content(bare):
    path = bare.root / "Notiz März.WAV"
    with av.open(spoken(SAID)) as source, av.open(path, "w", format="matroska") as target:
        stream = target.add_stream("libopus", rate=48_000)
        for frame in [*source.decode(), None]:
            target.mux(stream.encode(frame))
    assert words(bare.yazses("transcribe", path).stdout) == words(SAID)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("hello\n" * 99), "not audio or video"),
        (lambda path: path.mkdir(), "cannot be read"),
        (os.mkfifo, "cannot be read"),
    ],
)
def test_transcribe_names_what_is_wrong_with_a_file(bare, make, cause):
    make(path := bare.root / "memo.wav")
    result = bare.yazses("transcribe", path)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(f"yazses: {path}: ") and cause in result.stderr
