"""The threat model's rules for paths and helpers, in Windows's terms."""

import json
import subprocess
from pathlib import Path

import pytest

from yazses import paths
from yazses.agents.file_tools import local_path
from yazses.cli.doctor.redaction import anonymous
from yazses.desktop.windows import files, programs
from yazses.faults import YazsesError
from yazses.jobs import outputs
from yazses.jobs.calls import portable, restored
from yazses.jobs.sources import recordings_in


@pytest.mark.parametrize(
    "given",
    [
        *(r"\\host\share\a.wav", "//host/share/a.wav", r"\/host/share/a.wav", r"\\?\UNC\host\a"),
        *(r"\\?\C:\a.wav", r"\\.\pipe\a", r"\\.\C:\a.wav", r"\??\C:\a.wav"),
        *("a.wav", "C:a.wav", r"\a.wav", "/a.wav", "file:///C:/a.wav", r"C:\a\..\b.wav"),
        *(r"C:\a\CON", r"C:\a\nul.wav", r"C:\a\Com1 .wav", r"C:\LPT²\a.wav", r"C:\a\CONIN$"),
        *(r"C:\a.wav:hidden", r"C:\a.wav::$DATA", r"C:\a:b\c.wav"),
        *("C:\\a.wav.", "C:\\a.wav ", r"C:\a\.. \b.wav", r"C:\a\*.wav", "C:\\a\0.wav"),
    ],
)
def test_an_agent_may_name_no_share_device_or_stream(given):
    with pytest.raises(YazsesError, match="absolute path"):
        local_path(given)


@pytest.mark.parametrize(
    "given", [r"C:\Users\Zoë\録音 1.wav", "d:/console/a.b.wav", r"C:\nullify\."]
)
def test_an_ordinary_path_is_taken(given):
    assert local_path(given) == Path(given)


@pytest.mark.parametrize(
    ("links", "is_refused"),
    [
        ({r"C:\a": r"\\?\UNC\host\share"}, True),
        ({r"C:\a": r"\\?\D:\x", r"\\?\D:\x\b.wav": r"\\host\share\b.wav"}, True),
        ({r"C:\a": r"\\.\pipe"}, True),
        ({r"C:\a": r"C:\a"}, True),
        ({r"C:\a": r"\\?\D:\x"}, False),
        ({r"C:\a\b.wav": "c.wav"}, False),
    ],
)
def test_a_link_to_a_share_is_refused_without_being_followed(monkeypatch, links, is_refused):
    monkeypatch.setattr(files, "is_link", lambda path: str(path) in links)
    monkeypatch.setattr(Path, "readlink", lambda path: Path(links[str(path)]))
    assert files.links_to_a_share(Path(r"C:\a\b.wav")) is is_refused


@pytest.mark.beyond_wine
def test_a_junction_is_neither_walked_nor_taken_for_a_private_folder(tmp_path):
    (folder := tmp_path / "talks").mkdir()
    (folder / "a.wav").touch()
    subprocess.run(["cmd", "/c", "mklink", "/J", folder / "loop", tmp_path], check=True)
    assert list(recordings_in(folder, recursive=True)) == [folder / "a.wav"]
    assert local_path(str(folder / "loop"))
    with pytest.raises(YazsesError, match="is a link"):
        paths.make_private(folder / "loop")


def test_a_name_that_is_not_even_unicode_crosses_the_pipe():
    path = Path("C:\\a\ud800 %41.wav")
    assert restored(json.loads(json.dumps(portable(path)).encode())) == path


def test_no_helper_is_taken_from_the_working_folder(tmp_path, monkeypatch):
    (installed := tmp_path / "bin").mkdir()
    for planted in (tmp_path / "fixer.exe", tmp_path / "only.exe", installed / "fixer.cmd"):
        planted.touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f".;;{installed}")
    assert programs.split(r'fixer "C:\a b\c"') == [str(installed / "fixer.cmd"), r"C:\a b\c"]
    with pytest.raises(FileNotFoundError):
        programs.split("only")


def test_a_hooks_line_needs_no_quotes_in_any_shell(tmp_path):
    (folder := tmp_path / "Ada Lovelace").mkdir()
    (program := folder / "yazses.exe").touch()
    written, *arguments = programs.shell_line(str(program), "hook codex").split()
    assert program.samefile(written) and "\\" not in written and arguments == ["hook", "codex"]


def test_wildcards_are_expanded_and_a_swallowed_quote_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    for name in ("[1] a.wav", "1 b.wav"):
        (tmp_path / name).touch()
    assert files.expanded(r"~\[1]*.WAV") == [str(tmp_path / "[1] a.wav")]
    for argument, cause in ((r"~\*.mp3", "Nothing matches"), ('talks" --format vtt', "backslash")):
        with pytest.raises(YazsesError, match=cause):
            files.expanded(argument)


def test_no_transcript_goes_into_an_alternate_stream(tmp_path):
    with pytest.raises(YazsesError, match="cannot be written"):
        outputs.check(tmp_path / "10:30.txt", replace=False)


def test_a_report_has_no_path():
    line = r"cannot read C:\Users\Zoë\My talks\a.wav: gone, nor \\nas\zoe\b.wav."
    assert anonymous(line) == "cannot read <path>: gone, nor <path>."
