import pytest

from yazses.desktop.linux.links import open_link
from yazses.faults import YazsesError


def test_the_opener_is_not_taken_from_the_working_folder(tmp_path, monkeypatch):
    (impostor := tmp_path / "xdg-open").write_text("#!/bin/sh\n: > ran\n")
    impostor.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".:")
    with pytest.raises(YazsesError, match="Install xdg-utils"):
        open_link("codex://new?prompt=x")
    assert not (tmp_path / "ran").exists()
