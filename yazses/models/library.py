"""Models by name: which there are, and the folder of each. Once installed, they work offline."""

import difflib
import hashlib
import json
import logging
import pkgutil
import re
from pathlib import Path

from msgspec import Struct

from yazses import paths
from yazses.faults import Fault, YazsesError
from yazses.models import store
from yazses.models.catalogue import (
    AUTO,
    BEST,
    CATALOGUE,
    FORMATS,
    KOKORO,
    STARTER,
    Format,
    Kind,
    Source,
)

log = logging.getLogger(__name__)

HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
VOICE = re.compile(rf"{KOKORO}-([a-z]{{2}}_[a-z]+)")
ALIASES = {AUTO: STARTER, CATALOGUE[BEST].repository: BEST}
CONVERTED = re.compile(r"local--[0-9a-f]{16}")


class ModelInfo(Struct, frozen=True):
    name: str
    kind: Kind
    installed: bool
    megabytes: int
    """This is the size on disk if the model is installed, or else the size of the download."""
    in_catalogue: bool


def listing() -> list[ModelInfo]:
    """The catalogue, then whatever else is installed."""
    here = {name: folder for name, folder in present().items() if _is_usable(name, folder)}
    return [
        ModelInfo(
            name,
            kind_of(name),
            name in here,
            store.megabytes(here[name]) if name in here else CATALOGUE[name].megabytes,
            name in CATALOGUE,
        )
        for name in {**CATALOGUE, **here}
    ]


def installed(name: str) -> Path:
    """A speech model inside the models folder. `name` is looked up, never joined to a path."""
    folder = present().get(name)
    if not folder or kind_of(name) != "speech" or not _is_usable(name, folder):
        raise YazsesError(Fault.NOT_INSTALLED)
    return folder


def present() -> dict[str, Path]:
    """Every model's folder by its name, damaged and linked ones too."""
    named = {_name_of(folder): folder for folder in store.folders()}
    return {
        name: folder
        for name, folder in named.items()
        if name in CATALOGUE
        or VOICE.fullmatch(name)
        or has_weights(folder)
        or (folder / store.RECORD).exists()
    }


def unfinished() -> dict[str, Path]:
    """The folder of each download that has begun and not ended, by its model's name."""
    return {_name_of(folder): folder for folder in store.partials()}


def format_of(folder: Path) -> Format:
    return next((each for each in FORMATS if (folder / each.weights).exists()), FORMATS[0])


def has_weights(folder: Path) -> bool:
    return (folder / format_of(folder).weights).is_file()


def kind_of(name: str) -> Kind:
    if name in CATALOGUE:
        return CATALOGUE[name].kind
    return "voice" if VOICE.fullmatch(name) else "speech"


def ensure(model: str, named_by: str = "stt.model") -> Path:
    """The folder with speech `model` in its engine's format, fetched and converted on first use.

    `named_by` is the setting or flag to blame if there is no such model.
    """
    model = ALIASES.get(model, model)
    if model in CATALOGUE and kind_of(model) == "speech":
        return _install_speech(model, CATALOGUE[model])
    if (folder := Path(model).expanduser()).is_dir():
        if has_weights(folder):
            return folder
        return store.install(_converted_name(folder), lambda work: _convert(folder, work))
    if HUB_ID.fullmatch(model):
        return _install_speech(model.replace("/", "--"), Source(model))
    name = _as_listed(model)
    if kind_of(name) == "speech" and (found := present().get(name)):
        return found
    if kind_of(name) == "speech" and name in CATALOGUE:
        return ensure(name)
    raise YazsesError(Fault.UNKNOWN_MODEL, f"{named_by} cannot be {model!r}. {_why_not(name)}")


def download(name: str) -> Path:
    """The folder with a model of any kind, fetched if it is missing."""
    if kind_of(listed := _as_listed(name)) == "speech":
        return ensure(name, "The model")
    voice = VOICE.fullmatch(listed)
    source = CATALOGUE[KOKORO if voice else listed]
    files = [f"voices/{voice[1]}.bin"] if voice else list(source.digests)
    return store.install(listed, lambda _work: _download(source, files, listed))


def listed_name(model: str) -> str:
    """The name that `listing` gives to a value of `stt.model`."""
    model = ALIASES.get(model, model)
    if model in CATALOGUE or not (folder := Path(model).expanduser()).is_dir():
        return model if "/" in model else _as_listed(model)
    if folder.resolve().parent == paths.models_dir().resolve():
        return _name_of(folder.resolve())
    return str(folder) if has_weights(folder) else _converted_name(folder)


def _as_listed(name: str) -> str:
    """Letter case counts only between names that differ in nothing else."""
    known = [*CATALOGUE, *present()]
    alike = (each for each in known if each.lower() == name.lower())
    return name if name in known else next(alike, name)


def _why_not(name: str) -> str:
    if kind_of(name) != "speech":
        return f"That model is for the {kind_of(name)}, and does not recognise speech."
    if "/" in name:
        return "There is no such folder."
    known = [each for each in {**CATALOGUE, **present()} if kind_of(each) == "speech"]
    nearest = difflib.get_close_matches(name.lower(), known, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else "No model has that name."


def _is_usable(name: str, folder: Path) -> bool:
    return (kind_of(name) != "speech" or has_weights(folder)) and store.is_contained(folder)


def _name_of(folder: Path) -> str:
    """The hub allows no `--` in an id, so it can stand for the slash."""
    hub_id = folder.name.replace("--", "/", 1)
    return hub_id if HUB_ID.fullmatch(hub_id) and not CONVERTED.match(folder.name) else folder.name


def _install_speech(name: str, source: Source) -> Path:
    files = list(source.digests or source.format.hub_files)
    return store.install(name, lambda work: _prepare(_download(source, files, name), source, work))


def _download(source: Source, files: list[str], name: str) -> Path:
    from yazses.models import hub

    if source.credit:
        log.warning("Downloading %d MB. %s", source.megabytes, source.credit)
    hub.download(source, files, store.partial(name))
    return store.partial(name)


def _prepare(folder: Path, source: Source, work: Path) -> Path:
    """The downloaded `folder`, or its conversion if it is not in its engine's format."""
    if not has_weights(folder):
        return _convert(folder, work, source.format, source.repository)
    if missing := [name for name in source.format.other_files if not (folder / name).exists()]:
        raise YazsesError(Fault.UNKNOWN_MODEL, f"{source.repository} has no {missing[0]}.")
    return folder


def _convert(source: Path, work: Path, target: Format | None = None, shown: str = "") -> Path:
    (converted := work / "converted").mkdir()
    try:
        pkgutil.resolve_name((target or _described_format(source)).convert)(source, converted)
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        detail = f"{shown or source} is not a Whisper model with safetensors weights ({error!r})."
        raise YazsesError(Fault.UNKNOWN_MODEL, detail) from error
    return converted


def _described_format(folder: Path) -> Format:
    kind = dict(json.loads((folder / "config.json").read_bytes())).get("model_type")
    return next((each for each in FORMATS if each.model_type == kind), FORMATS[0])


def _converted_name(folder: Path) -> str:
    """A name that changes with the weights, so that a retrained model is converted again."""
    stamps = [(file, file.stat().st_mtime_ns) for file in folder.resolve().glob("*.safetensors")]
    return f"local--{hashlib.sha256(repr(sorted(stamps)).encode()).hexdigest()[:16]}"
