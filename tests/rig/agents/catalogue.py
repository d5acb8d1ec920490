"""Each agent: its pinned package, the settings that point it at the model, and what it shows."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass

from tests.rig.agents.model import URL
from tests.rig.speech import CACHE, alone

KEY = "made-up-key"


@dataclass(frozen=True)
class Agent:
    name: str
    package: str
    version: str
    environment: dict
    settings: Callable
    """From the repository's folder, it makes the files that the agent's home starts with."""
    ready: str
    """This is on the screen once the agent takes input."""
    asking: str
    """This is on the screen while the agent waits for permission."""
    detour: tuple
    """Keys that leave the first answer at that prompt, what then shows, and keys that go back."""
    rules: tuple
    """These match the files, in its home or the repository, where it saves what is allowed."""
    arguments: tuple = ()
    keeps_a_draft: bool = False
    """Text that is pasted at its permission prompt must be cleared before that can be answered."""
    padding: str = ""
    """The agent adds this after a paste that it shows as a placeholder."""
    install_script: str = ""
    """The package's script that links its binary into place. No other script is run."""

    def program(self):
        """Install the agent, unless it is in the tests' cache, and return its command's path."""
        folder = CACHE / f"agents/{self.name}-{self.version}"
        with alone(f"agent-{self.name}"):
            if not (done := folder / "done").exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(parents=True)
                options = "--ignore-scripts", "--engine-strict", "--no-audit", "--no-fund"
                pinned = f"{self.package}@{self.version}"
                subprocess.run(
                    ["npm", "install", f"--prefix={folder}", *options, pinned], check=True
                )
                if self.install_script:
                    _run_offline(folder / "node_modules" / self.package / self.install_script)
                done.touch()
        return folder / "node_modules/.bin" / self.name


def _run_offline(script):
    """An install script may start its agent, so it gets no network and none of our variables."""
    offline = "unshare", "--user", "--map-current-user", "--net"
    with tempfile.TemporaryDirectory() as home:
        command = *offline, "env", "-i", f"HOME={home}", shutil.which("node"), script
        subprocess.run(command, cwd=script.parent, check=True)


def _codex_settings(repository):
    config = f"""\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "{URL}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."{repository}"]
trust_level = "trusted"
"""
    return {".codex/config.toml": config}


def _gemini_settings(repository):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "model": {"name": "gemini-2.5-flash"},  # Or it would first ask the model which to use.
    }
    return {
        ".gemini/settings.json": json.dumps(settings),
        ".gemini/trustedFolders.json": json.dumps({str(repository): "TRUST_FOLDER"}),
    }


def _claude_settings(repository):
    projects = {str(repository): {"hasTrustDialogAccepted": True}}
    return {".claude.json": json.dumps({"hasCompletedOnboarding": True, "projects": projects})}


def _opencode_settings(_repository):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
        "models": {"model": {"tool_call": True}},
    }
    settings = {
        "provider": {"scripted": provider},
        "model": "scripted/model",
        "permission": {"bash": "ask"},
    }
    return {".config/opencode/opencode.json": json.dumps(settings)}


CODEX = Agent(
    name="codex",
    package="@openai/codex",
    version="0.177.3",
    environment={"SCRIPTED_KEY": KEY},
    settings=_codex_settings,
    ready="Ask Codex",
    asking="Yes, proceed",
    detour=("Down", "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} 2.", "Up"),
    rules=(".codex/rules/*", ".codex/config.toml"),
)
GEMINI = Agent(
    name="gemini",
    package="@google/gemini-cli",
    version="0.72.0",
    environment={"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": KEY},
    settings=_gemini_settings,
    ready="Type your message",
    asking="Allow once",
    detour=("Down", "● 2.", "Up"),
    rules=(".gemini/policies/*", ".gemini/settings.json"),
)
CLAUDE = Agent(
    name="claude",
    package="@anthropic-ai/claude-code",
    version="2.1.358",
    environment={
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_AUTH_TOKEN": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "ENABLE_TOOL_SEARCH": "false",
    },
    settings=_claude_settings,
    ready="for shortcuts",
    asking="Do you want to proceed?",
    detour=("Down", "\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT} 2.", "Up"),
    rules=(".claude/settings*.json",),
    arguments=("--permission-mode", "default"),
    keeps_a_draft=True,
    install_script="install.cjs",
)
OPENCODE = Agent(
    name="opencode",
    package="opencode-ai",
    version="1.19.5",
    environment={
        f"OPENCODE_DISABLE_{part}": "1"
        for part in ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH")
    }
    | {"npm_config_offline": "true"},  # With any plugin, it would wait a minute for npm.
    settings=_opencode_settings,
    ready="Ask anything",
    asking="Allow once",
    detour=("Right Return", "Confirm", "Escape"),
    rules=(".config/opencode/opencode.json", "opencode.json"),
    padding=" ",
    install_script="postinstall.mjs",
)

USUAL = CODEX, GEMINI
ALL = *USUAL, CLAUDE, OPENCODE
