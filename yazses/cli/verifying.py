"""Check that an installed model is still what was installed."""

from pathlib import Path

from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.models import library, store
from yazses.models.catalogue import CATALOGUE


def verify(name: str, folder: Path) -> str:
    """Say how the model was checked, or raise `MODEL_DAMAGED`."""
    if not (digests := store.recorded(folder) or _pinned(name)):
        _load(name, folder)
        return "it loads; no digests were recorded when it was installed"
    if changed := store.changed(folder, digests):
        raise YazsesError(Fault.MODEL_DAMAGED, f"Changed or missing: {', '.join(changed)}.")
    return "every file matches its SHA-256"


def _pinned(name: str) -> dict[str, str]:
    """Speech models are converted, so their pinned digests do not match the installed files."""
    if name not in CATALOGUE or library.kind_of(name) == "speech":
        return {}
    return {Path(path).name: digest for path, digest in CATALOGUE[name].digests.items()}


def _load(name: str, folder: Path) -> None:
    from yazses.agents.voice import read_style
    from yazses.recognition.loading import load_engine

    if not (voice := library.VOICE.fullmatch(name)) and not library.has_weights(folder):
        raise YazsesError(Fault.MODEL_DAMAGED, f"Missing: {library.format_of(folder).weights}.")
    try:
        if voice:
            read_style(folder / f"{voice[1]}.bin")
        else:
            load_engine(Stt(model=str(folder), device="cpu"))
    except YazsesError as error:
        raise YazsesError(Fault.MODEL_DAMAGED, f"It does not load: {error.detail}") from error
