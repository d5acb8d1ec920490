"""The models folder. A model appears there whole or not at all, and is then used offline."""

import fcntl
import hashlib
import logging
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from yazses import paths
from yazses.core.faults import Fault, YazsesError
from yazses.speech.catalogue import CATALOGUE, Source

log = logging.getLogger(__name__)

HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
HUB_FILES = ("*.json", "model*.safetensors", "model.bin", "vocabulary.txt")
"""Either format's files. `model.bin` is CTranslate2's own format, not a pickle."""


def ensure(model: str) -> Path:
    """The folder with `model` in CTranslate2 format, fetched and converted on first use."""
    if model in CATALOGUE:
        return _install(model, lambda work: _fetch(CATALOGUE[model], work))
    if (folder := Path(model).expanduser()).is_dir():
        if (folder / "model.bin").exists():
            return folder
        return _install(_name_for(folder), lambda work: _convert(folder, work))
    if HUB_ID.fullmatch(model):
        return _install(model.replace("/", "--"), lambda work: _fetch(Source(model), work))
    raise YazsesError(Fault.UNKNOWN_MODEL, f"stt.model cannot be {model!r}.")


def ensure_file(name: str, source: Source, file: str) -> Path:
    """One file of a repository, kept in the folder `name`."""

    def fetch(work: Path) -> Path:
        from yazses.speech.hub import download

        download(source, [file], work)
        return (work / file).parent

    return _install(name, fetch) / Path(file).name


def _install(name: str, build: Callable[[Path], Path]) -> Path:
    """The folder `name`. If it is missing, `build` makes its contents under a scratch folder."""
    target = paths.models_dir() / name
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    work = target.with_name(".incoming")
    with target.with_name(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not target.is_dir():  # Another process may have installed it while we waited.
            log.info("preparing model %s; this happens once", name)
            shutil.rmtree(work, ignore_errors=True)
            try:
                work.mkdir()
                build(work).rename(target)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    return target


def _fetch(source: Source, work: Path) -> Path:
    from yazses.speech.hub import download

    folder = work / "download"
    download(source, list(source.digests) or HUB_FILES, folder)
    return folder if (folder / "model.bin").exists() else _convert(folder, work)


def _convert(source: Path, work: Path) -> Path:
    from safetensors import SafetensorError

    from yazses.speech.whisper.convert import convert

    (converted := work / "converted").mkdir()
    try:
        convert(source, converted)
    except (FileNotFoundError, KeyError, TypeError, ValueError, SafetensorError) as error:
        detail = f"{source} is not a Whisper model with safetensors weights ({error!r})."
        raise YazsesError(Fault.UNKNOWN_MODEL, detail) from error
    return converted


def _name_for(folder: Path) -> str:
    """A name that changes with the weights, so that a retrained model is converted again."""
    stamps = [(file, file.stat().st_mtime_ns) for file in folder.resolve().glob("*.safetensors")]
    return f"local--{hashlib.sha256(repr(sorted(stamps)).encode()).hexdigest()[:16]}"
