"""The verbs that need no daemon."""

import argparse
import tomllib

import pytest

from yazses.cli.main import build_parser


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
