"""Choose the model for dictation, when `stt.model` leaves that to us."""

import shutil

from msgspec import Struct

from yazses import paths, system
from yazses.config.schema import Stt
from yazses.models import library, store
from yazses.models.catalogue import AUTO, BEST, CATALOGUE, LEAST_MEMORY_FOR_BEST, STARTER
from yazses.recognition.loading import threads_for
from yazses.recognition.parakeet import speed
from yazses.recognition.parakeet.session import Parakeet
from yazses.recognition.whisper.loading import cuda_works

CONVERTED_BYTES = 0.7e9


class Choice(Struct, frozen=True):
    model: str
    reason: str
    wants_download: bool = False
    """Whether the choice would be Parakeet if that were installed."""


def choose(stt: Stt) -> Choice:
    if stt.model != AUTO:
        return Choice(stt.model, "`stt.model` names it.")
    if obstacle := _obstacle(stt):
        return Choice(STARTER, obstacle)
    if BEST in library.present():
        return Choice(BEST, f"It is the most accurate model for the language {stt.language}.")
    needed = (CATALOGUE[BEST].megabytes - store.megabytes(store.partial(BEST))) * 1e6
    if _free_bytes() < (needed := needed + CONVERTED_BYTES):
        return Choice(STARTER, f"Installing Parakeet needs {needed / 1e9:.1f} GB of free disk.")
    return Choice(STARTER, "Parakeet is not installed yet. `yazses start` fetches it.", True)


def _obstacle(stt: Stt) -> str:
    if stt.language == "auto":
        return "`stt.language` is auto, and Whisper knows more languages than Parakeet."
    if stt.language not in Parakeet.traits.languages:
        return f"Parakeet does not know the language {stt.language}."
    if (memory := system.memory.total_bytes()) < LEAST_MEMORY_FOR_BEST:
        return f"Parakeet needs a machine with 4 GB of memory, and this has {memory / 1e9:.1f} GB."
    if cuda_works(stt):
        return "Whisper runs on the graphics card. Set `stt.device` to cpu to use Parakeet."
    if not speed.keeps_up(threads_for(stt, spare_cores=0)):
        return "This processor is too slow for Parakeet to keep up with speech."
    return ""


def _free_bytes() -> int:
    folder = paths.models_dir()
    return shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
