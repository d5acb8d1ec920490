"""Fetch a repository's files, each whole and matching a digest: ours if pinned, else the hub's."""

import hashlib
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import msgspec
from huggingface_hub import constants
from msgspec import Struct
from tqdm import tqdm

from yazses.faults import Fault, YazsesError, is_disk_full
from yazses.models import hosts
from yazses.models.catalogue import Source
from yazses.models.retries import Retries

PLAIN_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)
MOST_PAGES = 20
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

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def ends_before(self, offset: int) -> bool:
        return self.size is not None and self.size < offset


def download(source: Source, patterns: Sequence[str], folder: Path) -> None:
    """Put the matching files side by side in `folder`, going on from whatever it holds of them."""
    folder.mkdir(parents=True, exist_ok=True)
    retries = Retries(RETRY_S)
    try:
        files = _matching(source, patterns, retries)
        for stale in set(folder.iterdir()) - {folder / file.name for file in files}:
            stale.unlink()
        for file in files:
            _fetch(source, file, folder / file.name, retries)
    except Exception as error:  # The HTTP library differs between versions of the hub's.
        if is_disk_full(error):
            raise
        detail = f"{source.repository}: {hosts.cause_of(error)}."
        wait_s = error.wait_s if isinstance(error, hosts.Busy) else None
        raise YazsesError(Fault.DOWNLOAD_FAILED, detail, wait_s) from error


def _matching(source: Source, patterns: Sequence[str], retries: Retries) -> list[_File]:
    if source.digests.keys() >= set(patterns):
        return [_File(path, sha256=source.digests[path]) for path in patterns]
    files = [
        _File(entry.path, entry.size, entry.lfs.oid if entry.lfs else None, entry.oid)
        for entry in _tree(source, retries)
        if entry.type == "file" and any(_matches(entry.path, pattern) for pattern in patterns)
    ]
    if not files:
        raise hosts.Refused(f"the hub lists no {' or '.join(patterns)}")
    return files


def _matches(path: str, pattern: str) -> bool:
    plain = PLAIN_PATH.fullmatch(path) and path.count("/") == pattern.count("/")
    return bool(plain) and fnmatchcase(path, pattern)


def _tree(source: Source, retries: Retries) -> Iterator[_Listed]:
    revision = source.revision or "main"
    url = f"{hosts.endpoint()}/api/models/{source.repository}/tree/{revision}?recursive=true"
    for _ in range(MOST_PAGES):
        entries, url = retries.run(partial(_page, url))
        yield from entries
        if not url:
            return
    raise hosts.Refused("the repository has too many files")


def _page(url: str) -> tuple[list[_Listed], str]:
    """Its entries, and the address of the next page if there is one."""
    with hosts.get(url) as response:
        try:
            entries = msgspec.json.decode(response.read(), type=list[_Listed])
        except msgspec.DecodeError as error:
            raise hosts.Refused("the answer is no list of files; is it a login page?") from error
    return entries, response.links.get("next", {}).get("url", "")


def _fetch(source: Source, file: _File, target: Path, retries: Retries) -> None:
    url = f"{hosts.endpoint()}/{source.repository}/resolve/{source.revision or 'main'}/{file.path}"

    def save() -> None:
        with target.open("ab") as saved:
            retries.run(partial(_append, url, saved, file), progress=saved.tell)

    if target.exists():
        if _is_intact(target, file):
            return
        with suppress(hosts.PastTheEnd):
            save()
        if _is_intact(target, file):
            return
        target.unlink()  # What an earlier run left was damaged, or the start of another version.
    save()
    if not _is_intact(target, file):
        is_too_long = file.ends_before(target.stat().st_size)
        target.unlink()
        digest = "its pinned SHA-256" if file.path in source.digests else "the hub's digest"
        flaw = "is longer than the hub says" if is_too_long else f"does not match {digest}"
        raise hosts.Refused(f"{file.path} {flaw}")


def _append(url: str, saved: BinaryIO, file: _File) -> None:
    with hosts.get(url, {"Range": f"bytes={saved.tell()}-"} if saved.tell() else {}) as response:
        if saved.tell() and response.status_code != 206:  # The server ignored the range.
            saved.truncate(saved.seek(0))
        with tqdm(
            desc=file.name,
            initial=saved.tell(),
            total=file.size or saved.tell() + int(response.headers.get("Content-Length", 0)),
            unit="B",
            unit_scale=True,
            delay=0.5,
            mininterval=0.2 if sys.stderr.isatty() else 10,
            disable=bool(constants.HF_HUB_DISABLE_PROGRESS_BARS),
        ) as bar:
            for chunk in response.iter_bytes():
                bar.update(saved.write(chunk))
                saved.flush()  # A process that is killed then loses nothing.
                if file.ends_before(saved.tell()):
                    return


def _is_intact(path: Path, file: _File) -> bool:
    header = f"blob {path.stat().st_size}\0".encode()
    digest = hashlib.sha256() if file.sha256 else hashlib.sha1(header)
    with path.open("rb") as content:
        found = hashlib.file_digest(content, lambda: digest).hexdigest()
    return found == (file.sha256 or file.git_sha1)
