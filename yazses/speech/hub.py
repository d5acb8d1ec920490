"""Fetch a repository's files, each whole and matching a digest: ours if pinned, else the hub's."""

import hashlib
import itertools
import re
import sys
import time
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NoReturn

import msgspec
from huggingface_hub import constants
from msgspec import Struct
from tqdm import tqdm

from yazses.core.faults import Fault, YazsesError, is_disk_full
from yazses.speech import hosts
from yazses.speech.catalogue import Source

PLAIN_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)
MOST_PAGES = 20
MOST_STALLS = 3
RETRY_S = 1.0


class _Large(Struct):
    oid: str


class _Listed(Struct):
    """An entry of the hub's tree. A large file's `oid` is that of its pointer in git."""

    type: str
    path: str
    oid: str = ""
    size: int = 0
    lfs: _Large | None = None


class _File(Struct):
    path: str
    size: int | None = None
    sha256: str | None = None
    git_sha1: str | None = None


def download(source: Source, patterns: Sequence[str], folder: Path) -> None:
    """Put the matching files side by side in `folder`, with progress bars."""
    folder.mkdir(exist_ok=True)
    try:
        for file in _matching(source, patterns):
            target = folder / PurePosixPath(file.path).name
            revision = source.revision or "main"
            url = f"{hosts.endpoint()}/{source.repository}/resolve/{revision}/{file.path}"
            _save(url, target, file.size)
            if not _is_intact(target, file):
                digest = "its pinned SHA-256" if file.path in source.digests else "the hub's digest"
                raise hosts.Refused(f"{file.path} does not match {digest}")
    except Exception as error:  # The HTTP library differs between versions of the hub's.
        if is_disk_full(error):
            raise
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise YazsesError(Fault.DOWNLOAD_FAILED, f"{source.repository}: {cause}.") from error


def _matching(source: Source, patterns: Sequence[str]) -> list[_File]:
    if source.digests.keys() >= set(patterns):
        return [_File(path, sha256=source.digests[path]) for path in patterns]
    files = [
        _File(entry.path, entry.size, entry.lfs.oid if entry.lfs else None, entry.oid)
        for entry in _tree(source)
        if entry.type == "file" and any(_matches(entry.path, pattern) for pattern in patterns)
    ]
    if not files:
        raise hosts.Refused(f"the hub lists no {' or '.join(patterns)}")
    return files


def _matches(path: str, pattern: str) -> bool:
    plain = PLAIN_PATH.fullmatch(path) and path.count("/") == pattern.count("/")
    return bool(plain) and fnmatchcase(path, pattern)


def _tree(source: Source) -> Iterator[_Listed]:
    revision = source.revision or "main"
    url = f"{hosts.endpoint()}/api/models/{source.repository}/tree/{revision}?recursive=true"
    for _ in range(MOST_PAGES):
        with hosts.get(url) as response:
            yield from msgspec.json.decode(response.read(), type=list[_Listed])
        if not (url := response.links.get("next", {}).get("url")):
            return
    raise hosts.Refused("the repository has too many files")


def _save(url: str, target: Path, size: int | None) -> None:
    """A connection that breaks is taken up where it broke, for as long as that gets further."""
    bar = tqdm(
        desc=target.name,
        total=size,
        unit="B",
        unit_scale=True,
        delay=0.5,
        mininterval=0.2 if sys.stderr.isatty() else 10,
        disable=bool(constants.HF_HUB_DISABLE_PROGRESS_BARS),
    )
    furthest, stalls = 0, itertools.count(1)
    with bar, target.open("wb") as file:
        while True:
            try:
                return _append(url, file, size, bar)
            except (hosts.Refused, OSError):
                raise
            except Exception:
                if not file.tell() or (file.tell() <= furthest and next(stalls) == MOST_STALLS):
                    raise
                furthest = max(furthest, file.tell())
                time.sleep(RETRY_S)


def _append(url: str, file: BinaryIO, size: int | None, bar: "tqdm[NoReturn]") -> None:
    with hosts.get(url, {"Range": f"bytes={file.tell()}-"} if file.tell() else {}) as response:
        if file.tell() and response.status_code != 206:  # This server starts again.
            file.truncate(file.seek(0))
        bar.total = bar.total or int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_bytes():
            file.write(chunk)
            bar.update(file.tell() - bar.n)
            if size is not None and file.tell() > size:
                raise hosts.Refused("a file is longer than the hub says")


def _is_intact(path: Path, file: _File) -> bool:
    header = f"blob {path.stat().st_size}\0".encode()
    digest = hashlib.sha256() if file.sha256 else hashlib.sha1(header)
    with path.open("rb") as content:
        found = hashlib.file_digest(content, lambda: digest).hexdigest()
    return found == (file.sha256 or file.git_sha1)
