import re
from pathlib import Path

import pytest

from yazses.config.files import MAX_BYTES
from yazses.config.reader import ANNOTATIONS, load_settings
from yazses.config.schema import Audio, Hotkey, Settings, Stt
from yazses.config.writer import set_setting
from yazses.faults import Fault, YazsesError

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
        CLEAN.replace("\n", "\r"),
        f"\ufeff{CLEAN}".encode("utf-16-be"),
        CLEAN.upper().replace("TRUE", "true"),
        CLEAN.replace("right_alt", "right\xa0alt"),
        CLEAN.replace("right_alt", " Right-Alt ").replace("true", '"Yes"'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(home, content):
    assert load(home, content) == (MEANT, [])


@pytest.mark.parametrize(
    ("content", "lines", "fix"),
    [
        (CLEAN.upper(), [5], "write true, not TRUE"),
        (CLEAN.replace("true", "True # on").replace("\n", "\r\n"), [5], "write true, not True"),
        (CLEAN.replace(" ", "\xa0"), [2, 4, 5], "replace its no-break spaces with plain ones"),
    ],
)
def test_a_slip_that_always_opened_still_does_and_is_reported(home, content, lines, fix):
    warnings = [f"{home / 'config.toml'}:{line} is not valid TOML: {fix}." for line in lines]
    assert load(home, content) == (MEANT, warnings)


@pytest.mark.parametrize("slips", ["", "\xa0[hotkey]\nlatch =\xa0False\n"])
def test_the_inside_of_a_value_is_never_altered(home, slips):
    device = "USB\xa0Mic\nmuted = TRUE"
    assert load(home, f'{slips}[audio]\ndevice = """{device}"""')[0].audio.device == device


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[hotkey]\n[stt]\n[hotkey]\n", r"twice \(at line 3.*under one heading"),
        ('[stt]\nmodel = "a"\nmodel = "b"\n', r"line 3.*keep one of the two"),
        ('[stt]\nmodel = "small\n', r"line 2.*closing quote"),
        ('[stt]\nmodel = "small', r"Unterminated string \(at the end, on line 2"),
        ("[stt\n", r"Expected '\]'.*line 1"),
        ("[hotkey]\nlatch = True\nkey: f9\n", r"Expected '='.*line 3"),
        ("a = " + "[" * 5000, "recursion"),
    ],
    ids=lambda value: value[:40],
)
def test_broken_toml_gets_its_own_cause_and_is_never_overwritten(home, content, cause):
    for use in (lambda: load(home, content), lambda: set_setting("hotkey.key", "f9")):
        with pytest.raises(YazsesError, match=cause) as raised:
            use()
        assert "quotes" not in raised.value.detail
    assert (home / "config.toml").read_text() == content


def test_the_reviser_is_named_like_the_model(home):
    assert load(home, '[stt]\nreviser = "Small"')[0].stt.reviser == "small"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[hotkey]\nkey = "banana"', r"config.toml: hotkey.key cannot be 'banana'.*f9.*right_ctrl"),
        ("[audio]\nmax_record_seconds = 0", r"audio.max_record_seconds.*from 1 to 3600"),
        ("[audio]\nmax_record_seconds = nan", r"audio.max_record_seconds.*from 1 to 3600"),
        ("[hotkey]\nlatch = 7", r"hotkey.latch.*true, false"),
        ("[stt]\nmodel = small", r"config.toml is not valid TOML.*line 2.*straight quotes"),
        ("# café".encode("latin-1"), r"config.toml:1 is not UTF-8"),
        ("[stt]\n# a\0", r"config.toml:2 has a NUL byte"),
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


@pytest.mark.beyond_wine
def test_setting_a_value_keeps_comments_and_links(home, tmp_path):
    (real := tmp_path / "dotfiles.toml").write_text('# mine\n[Hotkey]\nKey = "f9" # why\n')
    (home / "config.toml").symlink_to(real)
    set_setting("hotkey.key", "Pause")
    assert real.read_text() == '# mine\n[Hotkey]\nKey = "pause" # why\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_setting_a_value_changes_only_that_key(home, encoding, end):
    def saved(hotkey):
        text = f'# a\xa0b\n[audio]\ndevice\xa0= "USB\xa0Mic"\n[hotkey]\nlatch = True\n{hotkey}'
        return text.replace("\n", end).encode(encoding)

    (file := home / "config.toml").write_bytes(saved(""))
    for key in ("f8", "f9"):
        set_setting("hotkey.key", key)
        assert file.read_bytes() == saved(f'key = "{key}"\n')


def test_of_two_spellings_the_one_in_force_is_set(home):
    load(home, '[hotkey]\nkey = "f1"\n[Hotkey]\nKEY = "f2"\n')
    set_setting("hotkey.key", "f9")
    assert load(home)[0].hotkey.key == "f9"


def test_setting_a_value_cannot_pass_the_size_limit_but_can_come_back_under_it(home):
    with pytest.raises(YazsesError) as raised:
        set_setting("audio.device", "x" * MAX_BYTES)
    assert (raised.value.fault, list(home.iterdir())) == (Fault.FILE_TOO_LARGE, [])
    with pytest.raises(YazsesError, match="over 1 MiB"):
        load(home, f'[audio]\ndevice = "{"x" * MAX_BYTES}"\n')
    set_setting("audio.device", "USB")
    assert load(home)[0].audio.device == "USB"


def test_setting_a_wrong_value_changes_nothing(home):
    with pytest.raises(YazsesError):
        set_setting("hotkey.latch", "perhaps")
    assert not (home / "config.toml").exists()


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "design/manual/settings.md").read_text()
    assert set(re.findall(r"^\| `(\w+\.[\w.*]+)`", manual, re.MULTILINE)) == set(ANNOTATIONS)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('# backend\n[injection]\nbackend = "x11"\n[hotkey]\n\nbackend = "banana"\n', 6),
        ("\r\nhotkey = { latch = 7 }\r\n", 2),
        ('[audio]\ndevice = """\nlatch\n"""\n[hotkey]\nlatch = [\n1]\n', 6),
        ("[stt]\n\nmodel = small\n", 3),
    ],
)
def test_a_mistake_has_its_line(home, content, line):
    with pytest.raises(YazsesError, match=f"line {line}") as raised:
        load(home, content)
    assert raised.value.line == line
