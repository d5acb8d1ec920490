"""Synthesised speech, and the models that tests share. All of it is cached between runs."""

import contextlib
import functools
import hashlib
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path
from unittest import mock

import numpy as np
from filelock import FileLock

from tests.rig.sound import write_wav
from yazses.agents import voice
from yazses.config.schema import Tts
from yazses.models import library

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "yazses-tests"
DATA_HOME = CACHE / "data"
VOICES_PACKAGE = "kokoro-js@1.2.1"
"""From Kokoro's makers. It has every voice in one download."""


def _in_test_cache():
    return mock.patch.dict(os.environ, XDG_DATA_HOME=str(DATA_HOME))


@contextlib.contextmanager
def alone(name):
    """Tests run side by side, and two may want the same thing first."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{name}.lock"):
        yield


def model_folder(name="base"):
    with _in_test_cache():
        return library.download(name)


@alone("voices")
def voices_folder():
    folder = CACHE / "package/voices"
    if not folder.exists():
        command = [shutil.which("npm"), "pack", "--silent", VOICES_PACKAGE]
        packed = CACHE / subprocess.check_output(command, cwd=CACHE, text=True).strip()
        with tarfile.open(packed) as archive:
            files = {
                Path(m.name).name: archive.extractfile(m).read()
                for m in archive
                if ".bin" in m.name
            }
        (partial := folder.with_name("partial")).mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (partial / name).write_bytes(data)
        partial.rename(folder)
        packed.unlink()
    return folder


def fetch_all():
    for name in ("base", "parakeet", "kokoro"):
        model_folder(name)
    voices_folder()


@functools.lru_cache(maxsize=1)
def load_voice(name="af_heart"):
    with _in_test_cache():
        return voice.Voice(Tts(name, str(voices_folder())))


def spoken(text, speaker="af_heart"):
    """A WAV file of `text` that ends where the speech does."""
    path = CACHE / "speech" / f"{hashlib.sha256(f'{speaker} {text}'.encode()).hexdigest()[:16]}.wav"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        sound = np.trim_zeros(np.concatenate(list(load_voice(speaker).speak(text))), "b")
        write_wav(path.with_suffix(f".{os.getpid()}"), sound, voice.RATE).rename(path)
    return path


def words(text):
    """Case and punctuation are the model's choice; tests compare the rest."""
    return re.sub(r"[^\w\s]", "", text.lower().replace("-", " ")).split()


def digits(text):
    """The digits in `text`, whether the model wrote them as figures or as words."""
    names = "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"
    figures = (str(names.index(word)) if word in names else word for word in words(text))
    return re.sub(r"\D", "", "".join(figures))
