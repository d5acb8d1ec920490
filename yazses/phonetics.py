"""Compare words by how they sound in English, whatever their spelling."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

WORD = re.compile(r"[^\W_]+")
SAME = 90
"""Out of 100. This allows for one vowel in a word of six sounds."""

_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("[^a-z0-9]", ""), ("ph", "f"), ("ck|qu?|c(?![eiyh])", "k"), ("c(?!h)|z", "s"), ("x", "ks"),
        ("(?<=[^aeiou])e$", ""), ("y|ee|ea|ie", "i"), ("oo|ew|ue", "u"), (r"(.)\1+", r"\1"),
    )
]  # fmt: skip


@lru_cache(2000)
def sound_of(text: str) -> str:
    """A rough spelling of how English words sound. Other scripts stay as they are."""
    sound = text.lower()
    for spelling, replacement in _SOUNDS if sound.isascii() else ():
        sound = spelling.sub(replacement, sound)
    return sound


def consonants(text: str) -> str:
    """An engine that guesses at a name is most often wrong in its vowels."""
    return re.sub("[aeiou]", "", sound_of(text))


def is_a_respelling(heard: str, term: str) -> bool:
    """Whether other letters make the same sound, as in "pie torch" and `PyTorch`."""
    words = [WORD.findall(each.lower()) for each in (heard, term)]
    if "".join(words[0]) == "".join(words[1]):
        return False
    sounds = ["".join(map(sound_of, each)) for each in words]
    return consonants(sounds[0]) == consonants(sounds[1]) and fuzz.ratio(*sounds) >= SAME
