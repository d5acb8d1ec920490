import re
from pathlib import Path

import pytest

from yazses.config.reader import ANNOTATIONS, load_settings
from yazses.config.schema import Audio, Hotkey, Settings, Stt
from yazses.config.writer import set_setting
from yazses.core.faults import YazsesError

CLEAN = '[stt]\nmodel = "small"\n[hotkey]\nkey = "right_alt"\nlatch = true\n'
MEANT = Settings(stt=Stt(model="small"), hotkey=Hotkey(key="right_alt", latch=True))


def load(home, content=None):
    if content is not None:
        (home / "config.toml").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
    warnings = []
    return load_settings(warnings.append), warnings


def test_no_file_is_needed(home):
    assert load(home) == (Settings(), [])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.upper(),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("right_alt", " Right-Alt ").replace("true", '"Yes"'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(home, content):
    assert load(home, content) == (MEANT, [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[hotkey]\nkey = "banana"', r"config.toml: hotkey.key cannot be 'banana'.*f9.*right_ctrl"),
        ("[audio]\nmax_record_seconds = 0", r"audio.max_record_seconds.*from 1 to 3600"),
        ("[audio]\nmax_record_seconds = nan", r"audio.max_record_seconds.*from 1 to 3600"),
        ("[hotkey]\nlatch = 7", r"hotkey.latch.*true, false"),
        ("[stt]\nmodel = small", r"config.toml is not valid TOML.*line 2"),
        ("# café".encode("latin-1"), r"config.toml:1 is not UTF-8"),
    ],
)
def test_a_wrong_value_is_explained(home, content, message):
    with pytest.raises(YazsesError, match=message):
        load(home, content)


@pytest.mark.parametrize("content", ['[stt]\nmodle = "x"', '[sst]\nmodel = "x"', 'model = "x"'])
def test_an_unknown_key_warns_and_suggests_the_nearest(home, content):
    settings, [warning] = load(home, content)
    assert settings == Settings()
    assert warning.endswith("Did you mean stt.model?")


def test_a_variable_overrides_the_file(home, monkeypatch):
    monkeypatch.setenv("YAZSES_AUDIO_MAX_RECORD_SECONDS", "12")
    assert load(home, "[audio]\nmax_record_seconds = 5")[0].audio == Audio(max_record_seconds=12)
    monkeypatch.setenv("YAZSES_LOG_LEVEL", "loud")
    with pytest.raises(YazsesError, match=r"YAZSES_LOG_LEVEL: log.level.*debug, error, info"):
        load(home)


def test_setting_a_value_keeps_comments_and_links(home, tmp_path):
    (real := tmp_path / "dotfiles.toml").write_text('# mine\n[Hotkey]\nKey = "f9" # why\n')
    (home / "config.toml").symlink_to(real)
    set_setting("hotkey.key", "Pause")
    assert real.read_text() == '# mine\n[Hotkey]\nKey = "pause" # why\n'


def test_setting_a_wrong_value_changes_nothing(home):
    with pytest.raises(YazsesError):
        set_setting("hotkey.latch", "perhaps")
    assert not (home / "config.toml").exists()


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "design/settings.md").read_text()
    assert set(re.findall(r"^\| `(\w+\.[\w.*]+)`", manual, re.MULTILINE)) == set(ANNOTATIONS)
