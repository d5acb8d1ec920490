"""The real commands and model on Windows or macOS, with no need of a screen or a microphone."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import psutil
import pytest
from mcp import Client as Host
from mcp import StdioServerParameters

from tests.rig import speech
from tests.rig.processes import wait_until
from yazses import audio, system
from yazses.client import Client

SAMPLE = Path(audio.__file__).with_name("sample.ogg")
SAID = speech.words("Hold the key, speak, and let go. The words are already there.")


def command(name):
    return system.programs.script(sysconfig.get_path("scripts"), name)


def yazses(*arguments, stdin=b"", status=0):
    done = subprocess.run([command("yazses"), *arguments], input=stdin, capture_output=True)
    assert done.returncode == status, done.stderr
    return (done.stdout or done.stderr).decode()


@pytest.fixture(scope="module", autouse=True)
def folders(tmp_path_factory):
    speech.model_folder("base")
    root = tmp_path_factory.mktemp("zoë")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("CONFIG_HOME", "STATE_HOME", "RUNTIME_DIR"):
            patch.setenv(f"XDG_{name}", str(root / name[0]))
        patch.setenv("XDG_DATA_HOME", str(speech.DATA_HOME))
        patch.setenv("YAZSES_STT_MODEL", "base")
        yield
        yazses("stop")


@pytest.fixture
def daemon():
    yazses("start")
    return psutil.Process(Client().status().pid)


def test_a_file_named_in_any_script_is_transcribed_with_no_daemon(tmp_path):
    recording = shutil.copy(SAMPLE, tmp_path / "録音 запись 🙂.ogg")
    yazses("transcribe", recording, "-o", output := tmp_path / "תמליל.txt")
    assert speech.words(output.read_text("utf-8")) == SAID


def test_the_daemon_transcribes_from_a_pipe(daemon):
    assert speech.words(yazses("transcribe", "-", stdin=SAMPLE.read_bytes())) == SAID


async def test_an_mcp_client_transcribes_through_the_bridge(daemon):
    yazses("config", "set", "mcp.consent_acknowledged", "true")
    env = {"XDG_RUNTIME_DIR": os.environ["XDG_RUNTIME_DIR"]}
    async with Host(StdioServerParameters(command=command("yazses-mcp"), env=env)) as host:
        result = await host.call_tool("transcribe", {"path": str(SAMPLE)})
        refusal = await host.call_tool("transcribe", {"path": r"\\host\share\a.wav"})
    assert " ".join(SAID) in " ".join(speech.words(result.structured_content["text"]))
    assert refusal.is_error and "network share" in refusal.content[0].text


def test_a_second_daemon_is_refused_and_the_doctor_finds_the_first(daemon):
    assert "already running" in yazses("daemon", status=1)
    done = subprocess.run([command("yazses"), "doctor"], input="", capture_output=True, text=True)
    found = {line.split()[1]: line for line in done.stdout.splitlines() if line[:1].strip()}
    assert "The daemon answers" in found["socket"] and "Error(" not in done.stdout
    assert [found[part][:2] for part in ("model", "bridge")] == ["ok", "ok"]


def test_a_connected_agents_hook_reaches_the_daemon(daemon, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    yazses("connect", "codex", "--yes")
    [entry] = json.loads((tmp_path / "hooks.json").read_text())["hooks"]["UserPromptSubmit"]
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "cwd": str(tmp_path)})
    line = entry["hooks"][0]["command"]
    subprocess.run(line, shell=True, input=event, text=True, capture_output=True, check=True)
    assert "codex reports: started" in yazses("logs")
    yazses("connect", "codex", "--remove", "--yes")
    assert not any("yazses" in file.read_text() for file in tmp_path.iterdir())


def test_a_killed_daemon_leaves_no_child_even_a_paused_one_and_starts_again(daemon):
    yazses("transcribe", SAMPLE)
    [worker] = [it for it in daemon.children() if it.cmdline()[-1] == "yazses.jobs"]
    system.children.pause(worker.pid, True)
    children = daemon.children()
    daemon.kill()
    wait_until(lambda: not any(psutil.pid_exists(it.pid) for it in children), "their end")
    assert "not running" in yazses("status", status=1)
    yazses("start")
    assert "has stopped" in yazses("stop") and yazses("logs").rstrip().endswith("stopped")


@pytest.mark.windows
def test_the_command_that_windows_runs_at_login_starts_the_daemon(monkeypatch):
    from yazses.cli.lifecycle import DAEMON_COMMAND

    monkeypatch.setattr(service := system.service, "NAME", "YazSes test")
    yazses("stop")
    service.install(DAEMON_COMMAND)
    try:
        assert service.examine().status == "ok"
        subprocess.run(service._value(service.RUN), check=True)
    finally:
        service.uninstall()
    assert service.examine() is None
    wait_until(system.instance.running_pid, "the daemon")
    assert "already running" in yazses("start")
