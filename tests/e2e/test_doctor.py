"""`doctor` tries each part, `report` gives nobody away, and the shells complete."""

import getpass
import json
import shlex
import subprocess

import pytest

from tests.rig import speech
from tests.rig.desktop import BIN
from tests.rig.processes import wait_until
from tests.rig.wayland import Sway

SAID = "The password is marmalade."


def findings(output):
    return {check["name"]: check for check in json.loads(output)["checks"]}


def test_on_a_working_desktop_every_part_passes_for_real(own):
    speech.load_voice()
    recording = speech.spoken(SAID)
    own.env["YAZSES_TTS_VOICES_PATH"] = str(speech.voices_folder())
    own.start_daemon()
    own.sound.start("sh", "-c", f"while paplay --device=room {recording}; do :; done")
    out, prompts = own.root / "doctor.out", own.root / "doctor.err"
    doctor = f"{shlex.quote(str(BIN / 'yazses'))} doctor --json --keys >{out} 2>{prompts}"
    terminal = own.screen.terminal("sh", "-c", doctor)
    wait_until(lambda: prompts.exists() and "Hold" in prompts.read_text(), "the prompt", 90)
    own.press()
    own.release()
    terminal.process.wait(60)
    found = findings(out.read_text())
    assert {name for name, check in found.items() if check["status"] != "ok"} == {"service"}, found
    assert {"microphone", "model", "voice", "bridge", "key press", "test words"} < found.keys()


def test_with_nothing_each_part_has_its_fix_and_nothing_is_fetched(bare):
    with Sway(bare) as sway:
        sway.up()
        bare.env.update(XDG_DATA_HOME=str(bare.root / "data"), YAZSES_HOTKEY_BACKEND="portal")
        result = bare.yazses("doctor", "--json")
    found = findings(result.stdout)
    assert result.returncode == 1
    assert all(check["fix"] for check in found.values() if check["status"] != "ok")
    assert (found["typing"]["status"], found["voice"]["status"]) == ("ok", "warn")
    assert "bindsym --release" in found["hotkey"]["fix"] and "passwords" in found["hotkey"]["fix"]
    assert "not downloaded" in found["model"]["detail"]
    assert "yazses start" in found["socket"]["fix"]


def test_a_report_has_no_heard_word_even_from_a_debug_log(own):
    own.start_daemon(log_level="debug").dictate(SAID)
    assert "marmalade" in own.log_file.read_text().lower()
    private = {"YAZSES_AUDIO_DEVICE": "Zelda's headset", "XDG_DATA_HOME": str(own.root / "data")}
    report = own.yazses(
        "report", **private, YAZSES_TTS_VOICES_PATH=str(own.root / "my voices")
    ).stdout
    assert "ms after the release" in report and "hotkey.key = right_ctrl" in report
    for secret in ("marmalade", own.root.name, getpass.getuser(), "my voices", "zelda"):
        assert secret.lower() not in report.lower()


COMPLETE = {
    "bash": "source ./_yazses; COMP_WORDS=(yazses record to); COMP_CWORD=2\n"
    "$(complete -p yazses | grep -o '_shtab[a-z_]*'); echo ${COMPREPLY[@]}",
    "fish": "source ./_yazses; complete -C 'yazses record to'",
    "zsh": "zmodload zsh/zpty; zpty shell zsh -fi; zpty -w shell 'fpath+=$PWD; autoload compinit'\n"
    "zpty -w shell 'compinit -u -D'; zpty -wn shell $'yazses record to\\t'\n"
    "zpty -r shell shown '*ggle*'; echo ${(M)shown%ggle}",
}


@pytest.mark.parametrize("shell", COMPLETE)
def test_completion(bare, shell):
    (bare.root / "_yazses").write_text(bare.yazses("completion", shell).stdout)
    env = bare.env | {"PATH": f"{BIN}:{bare.env['PATH']}", "TERM": "xterm"}
    command = shell, "-c", COMPLETE[shell]
    offered = subprocess.check_output(command, env=env, cwd=bare.root, text=True, timeout=30)
    assert offered.split()[0].endswith("ggle")


def test_a_model_that_lacks_the_language_is_named_with_its_fix(bare):
    told = bare.yazses("doctor", YAZSES_STT_MODEL="parakeet", YAZSES_STT_LANGUAGE="ja").stdout
    assert "parakeet does not know ja" in told and "yazses models use auto" in told
