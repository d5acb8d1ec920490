"""For each host, the files that connect it to YazSes."""

import json
import os
import sysconfig
from collections.abc import Callable
from importlib import resources
from pathlib import Path

from msgspec import Struct
from platformdirs.unix import Unix

from yazses import system
from yazses.hosts.entries import JSON, TOML, Entry, Format
from yazses.wire import HostName

CALL_S = 300
"""A spoken question takes the time to say it, and up to two minutes for the answer."""
QUICK_HOOK_S, WAITING_HOOK_S = 10, 600
GEMINIS_POLICY = """\
# This file was written by `yazses connect`. It lets a spoken question be heard without a prompt.
[[rule]]
mcpName = "yazses"
toolName = "ask_human"
decision = "allow"
priority = 100
"""


class Shared(Struct, frozen=True):
    """A file that also has the user's own settings."""

    path: Path
    form: Format
    entries: list[Entry]
    off_switch: Entry | None = None
    """With this setting, the host runs no hooks."""


class Own(Struct, frozen=True):
    """A file that has nothing but what YazSes puts there."""

    path: Path
    text: str


def program(name: str) -> str:
    """A host may not have the user's `PATH`."""
    return system.programs.script(sysconfig.get_path("scripts"), name)


def codex_home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def _hook(host: HostName, event: str, timeout: int, **options: object) -> Entry:
    command = system.programs.shell_line(program("yazses"), f"hook {host}")
    hook = {"type": "command", "command": command, "timeout": timeout, **options}
    return Entry(("hooks", event), {"hooks": [hook]}, among=rf"yazses(\.exe)?'? hook {host}$")


def _server(table: str, **values: object) -> list[Entry]:
    """Each value is an entry of its own, so that what the user has added beside them stays."""
    return [Entry((table, "yazses", key), value) for key, value in values.items()]


def _claude() -> list[Shared | Own]:
    chosen = os.environ.get("CLAUDE_CONFIG_DIR")
    server = _server("mcpServers", command=program("yazses-mcp"), args=[], timeout=CALL_S * 1000)
    tool = "mcp__yazses__ask_human"
    settings = [
        Entry(("permissions", "allow"), tool, among=f"^{tool}$"),
        _hook("claude", "UserPromptSubmit", QUICK_HOOK_S),
        _hook("claude", "Stop", WAITING_HOOK_S, asyncRewake=True),
        _hook("claude", "PermissionRequest", WAITING_HOOK_S),
    ]
    off = Entry(("disableAllHooks",), True)
    return [
        Shared(Path(chosen or Path.home(), ".claude.json"), JSON, server),
        Shared(Path(chosen or Path.home() / ".claude", "settings.json"), JSON, settings, off),
    ]


def _codex() -> list[Shared | Own]:
    server = _server("mcp_servers", command=program("yazses-mcp"), args=[], tool_timeout_sec=CALL_S)
    tool = Entry(("mcp_servers", "yazses", "tools", "ask_human", "approval_mode"), "approve")
    hooks = [
        _hook("codex", "UserPromptSubmit", QUICK_HOOK_S),
        _hook("codex", "Stop", QUICK_HOOK_S),
        _hook("codex", "PermissionRequest", WAITING_HOOK_S),
        _hook("codex", "Interrupt", 3),  # It allows this one no longer.
    ]
    return [
        Shared(
            codex_home() / "config.toml", TOML, [*server, tool], Entry(("features", "hooks"), False)
        ),
        Shared(codex_home() / "hooks.json", JSON, hooks),
    ]


def _gemini() -> list[Shared | Own]:
    folder = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini")
    server = _server("mcpServers", command=program("yazses-mcp"), args=[], timeout=CALL_S * 1000)
    events = "BeforeAgent", "AfterAgent", "Notification"
    hooks = [_hook("gemini", event, QUICK_HOOK_S * 1000) for event in events]
    return [
        Shared(
            folder / "settings.json",
            JSON,
            [*server, *hooks],
            Entry(("hooksConfig", "enabled"), False),
        ),
        Own(folder / "policies/yazses.toml", GEMINIS_POLICY),
    ]


def _opencode() -> list[Shared | Own]:
    folder = Unix("opencode").user_config_path  # It keeps to XDG on every system.
    settings = [folder / "opencode.json", folder / "opencode.jsonc"]
    server = _server("mcp", type="local", command=[program("yazses-mcp")], timeout=CALL_S * 1000)
    plugin = resources.files("yazses.hosts").joinpath("opencode.js").read_text("utf-8")
    plugin = plugin.replace('= "yazses"', f"= {json.dumps(program('yazses'))}")
    return [
        Shared(next(filter(Path.exists, settings), settings[0]), JSON, server),
        Own(folder / "plugins/yazses.js", plugin),
    ]


FILES: dict[HostName, Callable[[], list[Shared | Own]]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
}
