"""The models known by name, each pinned to a revision and to the SHA-256 of its files."""

from typing import Literal

from msgspec import Struct

Kind = Literal["speech", "voice", "speakers"]


class Format(Struct, frozen=True):
    """How one engine's models are stored. Its functions are given by name, as imports are slow."""

    model_type: str
    """What the `config.json` of an unconverted model calls this kind."""
    weights: str
    """The file by which a folder is known to be in this format."""
    other_files: tuple[str, ...]
    hub_files: tuple[str, ...]
    """What to download from a repository that is not in the catalogue."""
    convert: str
    """This converts a download that lacks `weights`. It takes that folder and an empty one."""
    load: str
    spare_cores: int = 0
    """Dictation leaves this many cores free, if one slow thread would hold up the others."""


WHISPER = Format(
    model_type="whisper",
    weights="model.bin",  # This is CTranslate2's own format, and not a pickle.
    other_files=("tokenizer.json",),  # Without it, faster-whisper would fetch one, unchecked.
    hub_files=("*.json", "model*.safetensors", "model.bin", "vocabulary.txt"),
    convert="yazses.recognition.whisper.convert:convert",
    load="yazses.recognition.whisper.loading:load",
    spare_cores=1,
)
PARAKEET = Format(
    model_type="parakeet_tdt",
    weights="parakeet-int8.safetensors",
    other_files=("tokenizer.json",),
    hub_files=(),
    convert="yazses.recognition.parakeet.weights:convert",
    load="yazses.recognition.parakeet.loading:load",
)
FORMATS = (WHISPER, PARAKEET)


class Source(Struct, frozen=True):
    repository: str
    revision: str | None = None
    digests: dict[str, str] = {}
    megabytes: int = 0
    """The size of the download."""
    kind: Kind = "speech"
    format: Format = WHISPER
    """Only speech models use this. Any other model is just the files in `digests`."""
    credit: str = ""
    """The makers and the licence, where that asks for them to be named."""


def _whisper(
    size: str,
    revision: str,
    megabytes: int,
    *,
    weights: str,
    config: str,
    generation: str,
    tokenizer: str = "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    preprocessor: str | None = None,
) -> Source:
    digests = {
        "config.json": config,
        "generation_config.json": generation,
        "tokenizer.json": tokenizer,
        **({"preprocessor_config.json": preprocessor} if preprocessor else {}),
        "model.safetensors": weights,
    }
    return Source(f"openai/whisper-{size}", revision, digests, megabytes)


AUTO, STARTER, BEST = "auto", "base", "parakeet"
"""With `stt.model` at `AUTO`, `BEST` is used where it can be, and `STARTER` elsewhere."""
LEAST_MEMORY_FOR_BEST = 3.5e9
"""A machine that is sold with 4 GB has a little more than this, and can spare Parakeet one."""
KOKORO = "kokoro"
SEGMENTATION, EMBEDDING = "pyannote-segmentation", "campplus"

CATALOGUE = {
    "tiny": _whisper(
        "tiny",
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        154,
        weights="7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
        config="ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
        generation="a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
    ),
    "base": _whisper(
        "base",
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        293,
        weights="07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        config="a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
        generation="444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
    ),
    "base.en": _whisper(
        "base.en",
        "911407f4214e0e1d82085af863093ec0b66f9cd6",
        293,
        weights="d4dd5542fd6a1d35639e21384238f3bfe6c557c849d392b5905d33ee29e71db5",
        config="160c1df40a60d4ef5a6014d536fd845c33aabfd1f318458ac7f87cfe91ebbe76",
        generation="c5750f05d94777579e00ce26ef65e5d87c108439f90e3ac519df2587b9d5d41f",
        tokenizer="5eb60cec1e77aeeb6869a2bb5a8e01a84c3fe5d072d75369343021fe6f5310d0",
    ),
    "small": _whisper(
        "small",
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        969,
        weights="1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
        config="e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
        generation="71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
    ),
    "medium": _whisper(
        "medium",
        "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
        3058,
        weights="62f73550fa6db24b0c6f6c5962bd0dae80fa644e93cde9cd9c3792971b47fd28",
        config="18706810eb740d1dc54d1db181358d5f8578600d0f449e51dfd4798c0223a1f5",
        generation="503290bc2da3923915d96a96ab96ddaa76e7ea18fbd4c5c1822a2947c82c86db",
    ),
    "large-v3-turbo": _whisper(
        "large-v3-turbo",
        "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
        1621,
        weights="542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
        config="c5b526b3e3cd64cd8940dabb45e8ba726629e22d8ed389c29b552f9140daf04a",
        generation="cce11bfe3aaa6ae9e072ea2637caaec8795e68d9b67e655a5af16ee509681a4c",
        tokenizer="297b13372ac43916285644fb9687add3cc62ee2a1adb60da3dc25cc94c1871fd",
        preprocessor="7ccc62c6f2765af1f3b46c00c9b5894426835a05021c8b9c01eecb6dfb542711",
    ),
    BEST: Source(
        "nvidia/parakeet-tdt-0.6b-v3",
        "541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
        {
            "tokenizer.json": "bd321b096832a3f270bd3b2a88823957920f1a5c5ada71114a26ea729d0cbe91",
            "model.safetensors": "3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11",
        },
        2510,
        format=PARAKEET,
        credit="Parakeet TDT 0.6B v3 is made by NVIDIA, and licensed under CC BY 4.0.",
    ),
    KOKORO: Source(
        "onnx-community/Kokoro-82M-v1.0-ONNX",
        "1939ad2a8e416c0acfeecc08a694d14ef25f2231",
        {"onnx/model.onnx": "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb"},
        326,
        "voice",
    ),
    SEGMENTATION: Source(
        "onnx-community/pyannote-segmentation-3.0",
        "733a93b6473d019a773298e08cefa686894b1854",
        {"onnx/model.onnx": "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25"},
        6,
        "speakers",
    ),
    EMBEDDING: Source(
        "csukuangfj/speaker-embedding-models",
        "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
        {
            "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx": (
                "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2"
            )
        },
        29,
        "speakers",
    ),
}
