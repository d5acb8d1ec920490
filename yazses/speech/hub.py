"""Downloads from the model hub: the only code that uses the network."""

import hashlib
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from huggingface_hub import hf_hub_download, list_repo_files

from yazses.core.faults import Fault, YazsesError
from yazses.speech.catalogue import Source


def download(source: Source, patterns: Sequence[str], folder: Path) -> None:
    """Fetch the matching files into `folder`, with progress bars, and check the pinned ones."""
    try:
        for name in _matching(source, patterns):
            hf_hub_download(source.repository, name, revision=source.revision, local_dir=folder)
    except Exception as error:  # The hub's client passes on its HTTP library's own errors.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise YazsesError(Fault.DOWNLOAD_FAILED, f"{source.repository}: {cause}.") from error
    for name in source.digests.keys() & set(patterns):
        if _digest(folder / name) != source.digests[name]:
            detail = f"{source.repository}: {name} does not match its pinned SHA-256."
            raise YazsesError(Fault.DOWNLOAD_FAILED, detail)


def _matching(source: Source, patterns: Sequence[str]) -> Sequence[str]:
    if not any("*" in pattern for pattern in patterns):
        return patterns
    names = list_repo_files(source.repository, revision=source.revision)
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]


def _digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
