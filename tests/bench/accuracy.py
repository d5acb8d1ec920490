"""The parts of the dictation table in which only the words count."""

import re
import sysconfig
from collections import Counter
from dataclasses import replace
from itertools import cycle, groupby
from pathlib import Path

from tests.bench.bench import change_row, error_row
from tests.bench.dictating import row
from tests.rig import recordings
from tests.rig.noises import noises
from tests.rig.recordings import Recording, count_right
from tests.rig.sound import read_audio
from tests.rig.speech import spoken

TERMS = dict(
    line.split("\t")
    for line in (Path(__file__).parents[1] / "data/terms.tsv").read_text().splitlines()[1:]
)
"""Each term, and how it is said."""
CARRIERS = (
    "Check whether {} is up to date.",
    "We should use {} for this.",
    "Why does {} fail here?",
)
SPEAKERS = ("af_heart", "am_michael", "bf_emma", "bm_george")
IN_FORCE = 5000


def rain(bench):
    sounds = [clip for clip in recordings.load(bench.folder / "nonspeech") if "rain" in clip.name]
    clips = recordings.noisy(bench.clips, sounds)
    error_row("`english` with rain", clips, bench.typed(clips), bench.baselines(clips), 0.5)


def other_speakers(bench):
    for name in ("spontaneous", "accented"):
        clips = bench.load(name)
        error_row(f"`{name}`", clips, bench.typed(clips), bench.baselines(clips), 0.75)


def languages(bench):
    clips, texts = [replace(clip, language=clip.name[:2]) for clip in bench.load("languages")], []
    for language, group in groupby(clips, lambda clip: clip.language):
        texts += bench.typed(list(group), stt_language=language)
    error_row("`languages`", clips, texts, bench.baselines(clips), "6%")


def words(bench):
    clips = bench.load("words")
    runs = bench.typed(clips), *(run.texts for run in bench.baselines(clips))
    right = [count_right(clips, texts) for texts in runs]
    row(f"`words` right, of {len(clips)}", *right, f"{right[0] / len(clips):.0%}", "90%")


def sounds(bench):
    clips = bench.load("nonspeech") + noises()[:: bench.every]
    runs = bench.typed(clips), *(run.texts for run in bench.baselines(clips))
    counts = (sum(bool(text.strip()) for text in texts) for texts in runs)
    row(f"Sounds that type anything, of {len(clips)}", *counts, "", 0)


def vocabulary(bench):
    clips, many = _sentences_with_terms()[:: bench.every], _among_thousands(TERMS)
    without, with_it = (_missed(clips, bench.typed(clips, terms)) for terms in ((), many))
    share = f"{with_it / without:.2f} of the {without} with no vocabulary"
    row(f"Terms missed, of {len(clips)}", with_it, "", "", share, 0.33)
    texts = bench.typed(bench.clips, many)
    change_row(f"`english` with {len(many):,} terms", bench.clips, texts, bench.plain.texts, "+0.3")


def _sentences_with_terms():
    plan = sorted(zip(cycle(SPEAKERS), TERMS, cycle(CARRIERS)))  # Each voice is loaded once.
    return [
        Recording(term, speaker, "", read_audio(spoken(carrier.format(TERMS[term]), speaker)))
        for speaker, term, carrier in plan
    ]


def _among_thousands(terms):
    """Add the commonest names of several words in Python's own library."""
    names = Counter()
    for file in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        names.update(re.findall(r"\b[A-Za-z]+(?:_[a-z]+|[A-Z][a-z]+)+\b", file.read_text()))
    return [*terms, *(name for name, _ in names.most_common(IN_FORCE - len(terms)))]


def _missed(clips, texts):
    pairs = zip(clips, texts, strict=True)
    return sum(not re.search(rf"\b{clip.name}\b", text, re.IGNORECASE) for clip, text in pairs)
