"""Where YazSes keeps things, after the XDG base directory specification."""

import contextlib
import os
import stat
from pathlib import Path

from yazses.core.faults import Fault, YazsesError


def config_file() -> Path:
    return config_dir() / "config.toml"


def config_dir() -> Path:
    return _base("XDG_CONFIG_HOME", ".config")


def vocabulary_file() -> Path:
    return config_dir() / "vocabulary.txt"


def grammars_dir() -> Path:
    return config_dir() / "grammars"


def state_dir() -> Path:
    return _base("XDG_STATE_HOME", ".local/state")


def log_file() -> Path:
    return state_dir() / "daemon.log"


def jobs_dir() -> Path:
    return state_dir() / "jobs"


def transcripts_dir() -> Path:
    return state_dir() / "transcripts"


def models_dir() -> Path:
    return _base("XDG_DATA_HOME", ".local/share") / "models"


def socket_file() -> Path:
    return runtime_dir() / "daemon.sock"


def find_socket() -> Path:
    """For clients. MCP hosts strip `XDG_RUNTIME_DIR`, so without it the signpost counts too."""
    if _absolute("XDG_RUNTIME_DIR") or socket_file().exists() or not _signpost().is_symlink():
        return socket_file()
    return _signpost().resolve()


def put_up_signpost() -> None:
    """Link to a socket that is not in the usual place, from where `HOME` alone leads."""
    if runtime_dir() != _usual_runtime_dir():
        with contextlib.suppress(OSError):  # A read-only home is no reason not to start.
            _signpost().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _signpost().unlink(missing_ok=True)
            _signpost().symlink_to(socket_file())


def runtime_dir() -> Path:
    named = _absolute("XDG_RUNTIME_DIR")
    return named / "yazses" if named else _usual_runtime_dir()


def make_private(folder: Path) -> Path:
    """Create `folder` with mode 0700, or tighten it; refuse a link or another user's folder."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid():
        raise YazsesError(Fault.UNSAFE_FOLDER, f"{folder} is a link or belongs to another user.")
    folder.chmod(0o700)
    return folder


def _usual_runtime_dir() -> Path:
    usual = Path(f"/run/user/{os.getuid()}")
    return usual / "yazses" if usual.is_dir() else Path(f"/tmp/yazses-{os.getuid()}")


def _signpost() -> Path:
    return Path.home() / ".local/state/yazses/daemon.sock"


def _base(variable: str, under_home: str) -> Path:
    return (_absolute(variable) or Path.home() / under_home) / "yazses"


def _absolute(variable: str) -> Path | None:
    path = Path(os.environ.get(variable, ""))
    return path if path.is_absolute() else None
