"""Where YazSes keeps things: in each system's own folders, unless an XDG variable names another."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from yazses import system
from yazses.faults import Fault, YazsesError

if TYPE_CHECKING:
    from platformdirs import PlatformDirsABC


def config_file() -> Path:
    return config_dir() / "config.toml"


def config_dir() -> Path:
    return _chosen("XDG_CONFIG_HOME") or _usual().user_config_path


def vocabulary_file() -> Path:
    return config_dir() / "vocabulary.txt"


def grammars_dir() -> Path:
    return config_dir() / "grammars"


def state_dir() -> Path:
    return _chosen("XDG_STATE_HOME") or _usual().user_state_path


def log_file() -> Path:
    return state_dir() / "daemon.log"


def jobs_dir() -> Path:
    return state_dir() / "jobs"


def transcripts_dir() -> Path:
    return state_dir() / "transcripts"


def history_file() -> Path:
    return state_dir() / "history.sqlite"


def models_dir() -> Path:
    return (_chosen("XDG_DATA_HOME") or _usual().user_data_path) / "models"


def socket_file() -> Path:
    return runtime_dir() / "daemon.sock"


def find_socket() -> Path:
    """MCP hosts strip `XDG_RUNTIME_DIR`, so without it a client also follows the signpost."""
    if _chosen("XDG_RUNTIME_DIR") or socket_file().exists() or not _signpost().is_symlink():
        return socket_file()
    return _signpost().resolve()


def put_up_signpost() -> None:
    """If the socket is not in the usual place, link to it from a path that needs only `HOME`."""
    if runtime_dir() != system.places.usual_runtime_dir():
        with contextlib.suppress(OSError):  # A read-only home is no reason not to start.
            _signpost().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _signpost().unlink(missing_ok=True)
            _signpost().symlink_to(socket_file())


def runtime_dir() -> Path:
    """This is not from platformdirs, whose fall-back is not where released clients look."""
    return _chosen("XDG_RUNTIME_DIR") or system.places.usual_runtime_dir()


def make_private(folder: Path) -> Path:
    """Create `folder`, and close it to others; refuse a link or another user's folder."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if system.files.is_link(folder) or not system.files.is_ours(folder):
        raise YazsesError(Fault.UNSAFE_FOLDER, f"{folder} is a link or belongs to another user.")
    system.files.close_to_others(folder)
    return folder


def _usual() -> "PlatformDirsABC":
    from platformdirs import PlatformDirs  # A hook needs only the socket, and must start fast.

    return PlatformDirs("yazses", appauthor=False)


def _signpost() -> Path:
    return Path.home() / ".local/state/yazses/daemon.sock"


def _chosen(variable: str) -> Path | None:
    path = Path(os.environ.get(variable, ""))
    return path / "yazses" if path.is_absolute() else None
