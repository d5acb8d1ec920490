"""The places that only macOS has."""

from pathlib import Path

from yazses.desktop.portable.scratch import scratch_file

__all__ = ["scratch_file", "usual_runtime_dir"]


def usual_runtime_dir() -> Path:
    """MCP hosts strip `TMPDIR`, and macOS clears that folder and the caches as it sees fit."""
    return Path.home() / "Library/Application Support/yazses/run"
