"""Pipe a dictation through the user's own command, such as a language model."""

import contextlib
import os
from collections.abc import Callable
from subprocess import DEVNULL

import anyio

from yazses import system
from yazses.config.schema import TextSettings
from yazses.faults import Fault

MOST_BYTES = 100_000


async def rewrite(text: str, settings: TextSettings, tell: Callable[[Fault, str], None]) -> str:
    """Return what the command prints, or nothing if there is no text or the command fails."""
    try:
        with anyio.fail_after(settings.rewrite_seconds):
            return text and await _piped(text, settings.rewrite_command)
    except TimeoutError:
        tell(Fault.NOT_REWRITTEN, f"It took over {settings.rewrite_seconds} s.")
    except UnicodeDecodeError:
        tell(Fault.NOT_REWRITTEN, "What it printed is not UTF-8.")
    except (OSError, ValueError) as error:
        tell(Fault.NOT_REWRITTEN, f"{error}.")
    return ""


async def _piped(text: str, command: str) -> str:
    """No shell runs it, and its errors are dropped, because they could quote the words."""
    arguments = [*map(os.path.expanduser, system.programs.split(command))]
    printed = b""
    async with await anyio.open_process(arguments or [""], stderr=DEVNULL) as child:
        assert child.stdin and child.stdout
        with contextlib.suppress(anyio.BrokenResourceError, BrokenPipeError):
            await child.stdin.send(text.encode() + b"\n")
            await child.stdin.aclose()
        async for chunk in child.stdout:
            if len(printed := printed + chunk) > MOST_BYTES:
                child.kill()
                raise ValueError("It printed too much")
    if child.returncode or not printed.strip():
        raise ValueError(f"It exited with {child.returncode}, and printed {len(printed)} bytes")
    return printed.decode().strip()
