"""The models folder. A model appears there whole or not at all, with a record of its digests."""

import hashlib
import logging
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from yazses import paths
from yazses.faults import Fault, YazsesError, is_disk_full

log = logging.getLogger(__name__)

RECORD = ".sha256.json"
PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
PARTIAL = ".partial"
PARTIAL_KEPT_S = 30 * 24 * 3600


def folders() -> list[Path]:
    """What the models folder holds, less anything hidden."""
    found = paths.models_dir().glob("*")
    return sorted(path for path in found if PLAIN_NAME.fullmatch(path.name) and path.is_dir())


def partial(name: str) -> Path:
    """Return the folder where `name` is downloaded. It is kept, so that a download can resume."""
    return paths.models_dir() / PARTIAL / name


def partials() -> list[Path]:
    return sorted((paths.models_dir() / PARTIAL).glob("[!.]*"))


def is_contained(folder: Path) -> bool:
    """Whether neither `folder` nor anything in it is a link out of the models folder."""
    root = paths.models_dir().resolve()
    return all(root in Path(os.path.realpath(path)).parents for path in [folder, *folder.glob("*")])


def megabytes(folder: Path) -> int:
    with suppress(FileNotFoundError):  # A download's files go once they are converted.
        return -(-sum(file.stat().st_size for file in folder.glob("*") if file.is_file()) // 10**6)
    return 0


def install(name: str, build: Callable[[Path], Path]) -> Path:
    """The folder `name`. If it is missing, `build` makes its contents under a scratch folder."""
    target = paths.models_dir() / name
    if target.is_dir():
        return target
    try:
        with _scratch(name) as work:
            if not target.is_dir():  # Another process may have installed it while we waited.
                log.info("preparing model %s; this happens once", name)
                work.mkdir(parents=True)
                with _resumable(partial(name)):
                    _seal(build(work)).rename(target)
    except OSError as error:
        if is_disk_full(error):
            raise YazsesError(Fault.DISK_FULL, f"{target.parent}:") from error
        raise
    return target


def remove(folder: Path) -> None:
    """Remove a model in one step, so that no half of it stays. A link's target is left alone."""
    with _scratch(folder.name) as work:
        work.mkdir(parents=True)
        with suppress(FileNotFoundError):  # A download may have finished while we waited.
            folder.rename(work / "removed")


def recorded(folder: Path) -> dict[str, str] | None:
    """Return each file's SHA-256 from its install, or None if an older version installed it."""
    try:
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=dict[str, str])
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise YazsesError(Fault.MODEL_DAMAGED, "Its record of digests is unreadable.") from error


def changed(folder: Path, digests: Mapping[str, str]) -> list[str]:
    """The files that are missing, or differ from `digests`."""
    present = {file.name: _sha256(file) for file in folder.iterdir() if file.name in digests}
    return [name for name, digest in digests.items() if present.get(name) != digest]


@contextmanager
def _scratch(name: str) -> Iterator[Path]:
    """Lock one model, so that a long download holds up no other, and yield an unused path."""
    (locks := paths.models_dir() / ".locks").mkdir(parents=True, exist_ok=True)
    work, lock = partial(f".{name}"), FileLock(locks / name)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.warning("Waiting for another YazSes process, which is installing %s.", name)
        lock.acquire()
    try:
        shutil.rmtree(work, ignore_errors=True)  # A killed process may have left it.
        yield work
    finally:
        shutil.rmtree(work, ignore_errors=True)
        _drop_abandoned()
        lock.release()


@contextmanager
def _resumable(download: Path) -> Iterator[None]:
    """Keep `download` only if it was broken off: by the network, by Ctrl-C or by a kill."""
    try:
        yield
    except Exception as error:
        broken_off = isinstance(error, YazsesError) and error.fault is Fault.DOWNLOAD_FAILED
        if not broken_off or megabytes(download) <= 1:  # So little is not worth the clutter.
            shutil.rmtree(download, ignore_errors=True)
        raise
    shutil.rmtree(download, ignore_errors=True)


def _drop_abandoned() -> None:
    for folder in (paths.models_dir() / PARTIAL).glob("*"):
        with suppress(FileNotFoundError):  # Another process may be at work there.
            touched = max(path.lstat().st_mtime for path in [folder, *folder.glob("*")])
            if time.time() - touched > PARTIAL_KEPT_S:
                shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # It stays unless it is empty.
        (paths.models_dir() / PARTIAL).rmdir()


def _seal(folder: Path) -> Path:
    digests = {file.name: _sha256(file) for file in sorted(folder.iterdir())}
    (folder / RECORD).write_bytes(msgspec.json.encode(digests))
    for path in folder.iterdir():  # Sync, or a power cut could leave empty files.
        with path.open("ab") as file:  # Windows syncs only a file that is open for writing.
            os.fsync(file.fileno())
    return folder


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
