"""`yazses hook`: pass a host's event on to the daemon, and the user's answer back.

It runs twice in every turn, so it imports little. Whatever happens, it must not fail the agent.
"""

import contextlib
import os
import sys
from typing import Any, Literal

import msgspec

from yazses import wire
from yazses.client import Connection

Event = dict[str, Any]

EVENTS: dict[str, Literal["started", "finished", "permission"]] = {
    **dict.fromkeys(("UserPromptSubmit", "BeforeAgent", "Interrupt"), "started"),
    **dict.fromkeys(("Stop", "AfterAgent"), "finished"),
    **dict.fromkeys(("PermissionRequest", "Notification"), "permission"),
}
SHELL_TOOLS = ("bash", "exec", "powershell")
SUBJECTS = ("file_path", "filePath", "filepath", "notebook_path", "path", "url", "pattern", "query")
CHOICES = ("AskUserQuestion", "ExitPlanMode", "ask_user", "exit_plan_mode")
"""These prompts offer more than yes and no."""
QUICK_S, WAITING_S = 1, 4
"""The daemon is given up on after so long a silence. It speaks each second while we wait."""
WAKE_UP = 2
"""With this exit status, Claude Code gives the model what a background hook wrote to stderr."""


def run(host: wire.HostName) -> int:
    with contextlib.suppress(Exception, KeyboardInterrupt):
        if call := call_for(host, msgspec.json.decode(sys.stdin.buffer.read())):
            with Connection(timeout_s=QUICK_S if call.waits == "no" else WAITING_S) as daemon:
                return _hand_back(host, daemon.call(call, wire.HookAnswer))
    return 0


def call_for(host: wire.HostName, event: Event) -> wire.Hook | None:
    kind = EVENTS.get(event["hook_event_name"])
    if not kind or event.get("notification_type", "ToolPermission") != "ToolPermission":
        return None
    if host == "claude" and os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk"):
        return None  # A script is running it, as with `claude -p`.
    tool, text = "", event.get("last_assistant_message") or event.get("prompt_response") or ""
    if kind == "permission":
        tool, text = _request(event)
    codex_home = os.environ.get("CODEX_HOME") or f"{os.environ.get('HOME')}/.codex"
    return wire.Hook(
        host,
        kind,
        str(event.get("session_id", "")),
        event.get("cwd", ""),
        os.getpid(),
        _abridged(text),
        tool,
        _way_to_wait(host, kind, tool),
        f"{codex_home}/app-server-control/app-server-control.sock" * (host == "codex"),
    )


def _request(event: Event) -> tuple[str, str]:
    """Return the tool, unless it is the shell, and what it is to be used on."""
    given = event.get("tool_input") or event.get("details") or {}
    tool = event.get("tool_name") or given.get("toolName") or given.get("type") or "a tool"
    if tool.lower() in SHELL_TOOLS and isinstance(command := given.get("command"), str):
        return "", command
    if tool in CHOICES:
        questions = (each.get("question", "") for each in given.get("questions", ()))
        return wire.CHOICE, " ".join(questions) or given.get("plan", "")
    if tool == "apply_patch":
        headings = (line for line in given.get("command", "").split("\n") if line[:4] == "*** ")
        return tool, " ".join(line[4:] for line in headings if ":" in line)
    named = next((given[key] for key in SUBJECTS if isinstance(given.get(key), str)), None)
    if named and not tool.startswith("mcp"):
        return tool, named.removeprefix(f"{event.get('cwd')}{os.sep}")
    return tool, " ".join(f"{key} {value}" for key, value in event.get("tool_input", {}).items())


def _way_to_wait(host: wire.HostName, kind: str, tool: str) -> Literal["no", "aside", "blocking"]:
    """Codex shows its prompt only once the hook has ended."""
    if kind == "started" or host == "gemini" or tool == wire.CHOICE:
        return "no"
    if host == "codex":
        return "blocking" if kind == "permission" else "no"
    return "aside"


def _abridged(text: str) -> str:
    """A message's opening says what was done, and its end what is asked."""
    half = wire.MAX_REPORTED_CHARACTERS // 2 - 2
    return f"{text[:half]}\n\n{text[-half:]}" if len(text) > 2 * half else text


def _hand_back(host: wire.HostName, answer: wire.HookAnswer) -> int:
    if host == "opencode":
        _print(answer)
    elif answer.reply:
        sys.stderr.buffer.write(f"The user replied by voice: {answer.reply}\n".encode())
        sys.stderr.buffer.flush()
        return WAKE_UP
    elif answer.allowed is not None:
        denial = {"behavior": "deny", "message": "The user denied this by voice."}
        decision = {"behavior": "allow"} if answer.allowed else denial
        _print({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
    return 0


def _print(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()
