"""`yazses connect` and `yazses hook`, run as a user or a host would, in an empty home."""

import json
import socket
import subprocess
import tomllib

import pytest

from tests.rig.desktop import BIN
from yazses.hosts import jsonc

HOSTS = "claude", "codex", "gemini", "opencode"
USERS_FILES = {
    ".claude.json": '{"numStartups":3,"mcpServers":{"yazses":{"command":"old","env":{"A":"1"}}}}',
    ".claude/settings.json": json.dumps(
        {"permissions": {"allow": []}, "hooks": {"Stop": [{"hooks": [{"command": "bell"}]}]}},
        indent="\t",
    ),
    ".codex/config.toml": '# Mine\r\nmodel = "a" # The best\r\n\r\n[mcp_servers.b]\r\nurl = ""\r\n',
    ".gemini/settings.json": '\ufeff{\r\n    // Mine\r\n    "theme": "a//b" // The best\r\n}\r\n',
    ".config/opencode/opencode.jsonc": '/* Mine */ {\n  "mcp": {},\n  "model": "é",\n}',
}


@pytest.fixture
def user(tmp_path):
    class User:
        home = tmp_path / "home"

        def run(self, *arguments, stdin="", path=""):
            env = {"HOME": str(self.home), "XDG_RUNTIME_DIR": str(tmp_path), "PATH": str(path)}
            env["XDG_STATE_HOME"] = str(tmp_path / "state")
            command = [BIN / "yazses", *arguments]
            return subprocess.run(command, env=env, input=stdin, capture_output=True, text=True)

        def write(self, files):
            for name, text in files.items():
                (self.home / name).parent.mkdir(parents=True, exist_ok=True)
                (self.home / name).write_bytes(text.encode())

        def read(self, name):
            return (self.home / name).read_text("utf-8-sig")

        def files(self):
            paths = self.home.rglob("*")
            return {it: it.is_file() and (it.read_bytes(), it.stat().st_mode) for it in paths}

    User.home.mkdir()
    return User()


@pytest.mark.parametrize("files", [{}, USERS_FILES], ids=["no files", "the user's files"])
def test_a_second_run_changes_nothing_and_removing_gives_back_every_byte(user, files):
    user.write(files)
    before = user.files()
    assert user.run("connect", *HOSTS, "--yes").returncode == 0
    connected = user.files()
    again = user.run("connect", *HOSTS, "--yes")
    assert (again.stdout, again.stderr.count("connected already")) == ("", 4)
    assert before != connected == user.files()
    assert user.run("connect", "--remove", "--yes").returncode == 0
    assert user.files() == before


def test_other_settings_and_comments_are_kept(user):
    user.write(USERS_FILES)
    user.run("connect", *HOSTS, "--yes")
    server = json.loads(user.read(".claude.json"))["mcpServers"]["yazses"]
    assert (server["command"], server["env"]) == (str(BIN / "yazses-mcp"), {"A": "1"})
    assert len(json.loads(user.read(".claude/settings.json"))["hooks"]["Stop"]) == 2
    assert user.read(".codex/config.toml").startswith('# Mine\nmodel = "a" # The best\n')
    assert set(tomllib.loads(user.read(".codex/config.toml"))["mcp_servers"]) == {"b", "yazses"}
    assert '// Mine\n    "theme": "a//b", // The best\n' in user.read(".gemini/settings.json")
    assert jsonc.loads(user.read(".config/opencode/opencode.jsonc"))["mcp"]["yazses"]


def test_what_the_user_has_changed_since_outlives_the_removal(user):
    user.write(USERS_FILES)
    user.run("connect", *HOSTS, "--yes")
    edits = {".gemini/settings.json": ("a//b", "c"), ".codex/config.toml": ('"a"', '"c"')}
    for name, (old, new) in edits.items():
        user.write({name: (user.home / name).read_bytes().decode().replace(old, new)})
    user.run("connect", "--remove", "--yes")
    for name, (old, new) in edits.items():
        wanted = USERS_FILES[name].replace(old, new)
        assert (user.home / name).read_bytes().decode().rstrip() == wanted.rstrip()


@pytest.mark.parametrize("text", ['{"a": 1', "[]", '{"hooks": {"Stop": 1}}', '{"hooks": null}'])
def test_a_host_with_a_file_that_cannot_be_read_is_left_alone(user, text):
    user.write({".codex/hooks.json": text})
    done = user.run("connect", "codex", "gemini", "--yes")
    assert done.returncode == 1 and "hooks.json was left alone" in done.stderr
    assert [path.name for path in (user.home / ".codex").iterdir()] == ["hooks.json"]
    assert user.read(".codex/hooks.json") == text and user.read(".gemini/settings.json")


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers.docs.command = "a"\nsandbox_mode = "read-only"\n',
        '[mcp_servers]\nyazses.command = "yazses"\ndocs.command = "a"\n',
        'mcp_servers = {docs = {command = "a"}}\nsandbox_mode = "read-only"\n',
    ],
)
def test_no_shape_of_toml_changes_its_meaning(user, text):
    user.write({".codex/config.toml": text})
    done = user.run("connect", "codex", "--yes")
    after, before = tomllib.loads(user.read(".codex/config.toml")), tomllib.loads(text)
    ours = after["mcp_servers"].pop("yazses", {})
    before["mcp_servers"].pop("yazses", None)
    assert after == before
    assert "left alone" in done.stderr if done.returncode else ours["tools"]
    user.run("connect", "--remove", "--yes")
    assert user.read(".codex/config.toml") == text


def test_a_hook_that_the_user_puts_beside_ours_stays_when_ours_goes(user):
    user.run("connect", "claude", "--yes")
    settings = json.loads(user.read(".claude/settings.json"))
    settings["hooks"]["Stop"][0]["hooks"].append({"command": "bell"})
    user.write({".claude/settings.json": json.dumps(settings)})
    assert "connected already" in user.run("connect", "claude", "--yes").stderr
    user.run("connect", "--remove", "--yes")
    left = json.loads(user.read(".claude/settings.json"))
    assert left == {"hooks": {"Stop": [{"hooks": [{"command": "bell"}]}]}}


def test_it_finds_the_installed_agents_and_asks_first(user, tmp_path):
    assert "No agent is installed" in user.run("connect").stderr
    (tmp_path / "codex").touch(0o700)
    assert "yazses-mcp" in user.run("connect", "--dry-run", stdin="y\n", path=tmp_path).stdout
    assert "Nothing was changed" in user.run("connect", stdin="\n", path=tmp_path).stderr
    assert "--yes" in user.run("connect", path=tmp_path).stderr
    assert not user.files()
    user.run("connect", stdin="y\n", path=tmp_path)
    assert [path.name for path in user.home.iterdir()] == [".codex"]


def test_doctor_checks_each_connection(user):
    user.write({".gemini/settings.json": '{"hooksConfig": {"enabled": false}}'})
    user.run("connect", *HOSTS, "--yes")
    (user.home / ".claude.json").unlink()
    [agents] = [
        check
        for check in json.loads(user.run("doctor", "--json").stdout)["checks"]
        if check["name"] == "agents"
    ]
    assert agents["status"] == "warn" and "yazses connect claude" in agents["fix"]
    states = "its hooks yet. gemini has its hooks turned off. opencode is connected."
    assert agents["detail"].endswith(f"codex does not trust {states}")


@pytest.mark.parametrize("event", ["", "[]", "{", '{"hook_event_name": "Stop"}'])
@pytest.mark.parametrize("daemon", ["none", "frozen"])
def test_a_hook_never_fails_or_holds_up_an_agent(user, tmp_path, event, daemon):
    (tmp_path / "yazses").mkdir()
    with socket.socket(socket.AF_UNIX) as frozen:
        if daemon == "frozen":
            frozen.bind(str(tmp_path / "yazses/daemon.sock"))
            frozen.listen()
        done = user.run("hook", "codex", stdin=event)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
