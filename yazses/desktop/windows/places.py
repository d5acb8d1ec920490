"""The places that only Windows has."""

from pathlib import Path

from platformdirs import user_state_path

from yazses.desktop.portable.scratch import scratch_file

__all__ = ["scratch_file", "usual_runtime_dir"]


def usual_runtime_dir() -> Path:
    """It is not among the temporary files, which Windows clears while a daemon may be running."""
    return user_state_path("yazses", appauthor=False) / "run"
