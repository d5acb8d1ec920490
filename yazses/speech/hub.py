"""Downloads from the model hub: the only code that uses the network."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import snapshot_download

from yazses.core.faults import Fault, YazsesError
from yazses.speech.catalogue import Source


def download(source: Source, patterns: Sequence[str], folder: Path) -> None:
    """Fetch the matching files into `folder`, with a progress bar, and check the pinned ones."""
    try:
        snapshot_download(
            source.repository,
            revision=source.revision,
            allow_patterns=list(patterns),
            local_dir=folder,
        )
    except Exception as error:  # The hub's client passes on its HTTP library's own errors.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise YazsesError(Fault.DOWNLOAD_FAILED, f"{source.repository}: {cause}.") from error
    for name in source.digests.keys() & set(patterns):
        if _digest(folder / name) != source.digests[name]:
            detail = f"{source.repository}: {name} does not match its pinned SHA-256."
            raise YazsesError(Fault.DOWNLOAD_FAILED, detail)


def _digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
