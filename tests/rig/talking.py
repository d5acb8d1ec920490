"""What tests of announcements share: a daemon with a voice, an ear for it, and posing agents."""

import contextlib
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from tests.rig import speech
from tests.rig.desktop import BIN
from tests.rig.processes import wait_until
from tests.rig.sound import RATE, write_wav

POSER = Path(__file__).with_name("agents") / "poser.py"


def start_with_voice(desktop, **settings):
    speech.load_voice()  # The first run downloads it.
    return desktop.start_daemon(tts_voices_path=speech.voices_folder(), **settings)


class Announcement:
    """It is transcribed only when `words` is called, which would use up the time for a reply."""

    def __init__(self, desktop):
        self._desktop = desktop
        self.file = Path(tempfile.mkdtemp(dir=desktop.root), "heard.wav")

    def words(self):
        return " ".join(speech.words(self._desktop.yazses("transcribe", self.file).stdout))


@contextlib.contextmanager
def announcement(desktop):
    """Record the speaker until the next announcement, which the block brings about, has ended."""
    heard = Announcement(desktop)
    with desktop.sound.recording() as speaker:
        yield heard
        wait_until(lambda: desktop.client.status().state == "speaking", desktop.daemon_output, 60)
        wait_until(lambda: desktop.client.status().state != "speaking", "silence", 60)
    write_wav(heard.file, speaker(), RATE)


class Poser:
    """`open_terminal` takes a command, and runs it in a terminal."""

    def __init__(self, desktop, host, project, open_terminal):
        self.host, self.folder = host, Path(tempfile.mkdtemp(dir=desktop.root), project)
        self.folder.mkdir()
        os.mkfifo(self.folder / "events")
        (self.folder / "answers").touch()
        (script := self.folder / host).write_bytes(POSER.read_bytes())
        command = "env", "-C", self.folder, sys.executable, script, BIN / "yazses"
        self.terminal = open_terminal(*map(str, command))
        wait_until((self.folder / "typed").exists, "the posing agent")

    @property
    def typed(self):
        return re.sub(r"\x1b\[[IO]", "", (self.folder / "typed").read_bytes().decode())

    @property
    def answers(self):
        return (self.folder / "answers").read_text().split("\n")[:-1]

    def report(self, name, **more):
        event = {"hook_event_name": name, "session_id": str(self.folder), "cwd": str(self.folder)}
        (self.folder / "events").write_text(json.dumps(event | more) + "\n")

    def start(self):
        before = len(self.answers)
        self.report("UserPromptSubmit")
        wait_until(lambda: self.answers[before:], "the hook to end")

    def finish(self, message):
        self.report("Stop", last_assistant_message=message)

    def ask_to_run(self, command):
        self.report("PermissionRequest", tool_name="Bash", tool_input={"command": command})

    def decision(self):
        """Wait for the hook to end, and return what it decided, if anything."""
        [printed] = wait_until(lambda: self.answers, "the hook to end")
        (self.folder / "answers").write_text("")
        return printed and json.loads(printed)["hookSpecificOutput"]["decision"]["behavior"]
