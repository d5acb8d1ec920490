"""Dictating into a real bash that works in a repository, with no `vocab scan`."""

from tests.rig.processes import wait_until
from tests.rig.repositories import SAID, WRITTEN, repository
from tests.rig.speech import spoken

# Enter files the line and does not run it.
BASHRC = r"""
file_line() { printf '%s\n' "$READLINE_LINE" >> ~/lines; READLINE_LINE=; }
bind -x '"\C-m": file_line'
: > ~/lines
"""


def line_in_bash(desktop, folder, *, wait_for_names=False):
    (bashrc := desktop.root / "bashrc").write_text(BASHRC)
    (lines := desktop.root / "lines").unlink(missing_ok=True)
    terminal = desktop.screen.terminal("env", "-C", folder, "bash", "--rcfile", bashrc)
    wait_until(lines.exists, "bash")
    recording = spoken(SAID)
    desktop.press()
    if wait_for_names:  # On a busy machine the index gives way for longer than a sentence lasts.
        wait_until(lambda: "a repository has" in desktop.log_file.read_text(), "the names", 120)
    desktop.sound.say(recording)
    desktop.release()
    desktop.wait_for_state("idle")
    desktop.screen.tap("Return")
    line = wait_until(lines.read_text, desktop.daemon_output)
    terminal.close()
    return line


def test_the_first_dictation_in_a_repository_has_its_names_and_one_outside_has_none(own):
    root = repository(own.root / "project", {"src/reader.py": f"def {WRITTEN}(): ..."})
    own.start_daemon()
    assert WRITTEN in line_in_bash(own, root / "src", wait_for_names=True)
    assert "load grammar" in line_in_bash(own, own.root).lower()
    assert WRITTEN not in own.log_file.read_text() + own.daemon_output()


def test_one_setting_turns_them_off(own):
    own.start_daemon(vocabulary_from_repository="false")
    assert "load grammar" in line_in_bash(own, repository(own.root / "project")).lower()
    assert "a repository has" not in own.log_file.read_text()
