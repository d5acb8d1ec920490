"""What the vocabulary gains and costs, how often speech is a command, and how fast matching is."""

import argparse
import os
import re
import statistics
import tempfile
import timeit
from itertools import cycle
from pathlib import Path

import numpy as np

from tests.bench.dictating import dictate
from tests.rig import recordings
from tests.rig.desktop import Desktop
from tests.rig.recognising import transcribe, whisper
from tests.rig.recordings import Recording, word_error
from tests.rig.sound import read_audio
from tests.rig.speech import spoken
from yazses.config.rules import load_grammar
from yazses.recognition.engine import Context
from yazses.recognition.transcript import Transcript
from yazses.text.grammar_file import read_into
from yazses.text.vocabulary import Vocabulary

TERMS = [
    line.split("\t")
    for line in (Path(__file__).parents[1] / "data/terms.tsv").read_text().splitlines()[1:]
]
CARRIERS = (
    "Check whether {} is up to date.",
    "We should use {} for this.",
    "Why does {} fail here?",
)
SPEAKERS = ("af_heart", "am_michael", "bf_emma", "bm_george")


def sentences_with_terms():
    plan = sorted(zip(cycle(SPEAKERS), TERMS, cycle(CARRIERS)))  # Each voice is loaded once.
    return [
        Recording(
            term, speaker, carrier.format(term), read_audio(spoken(carrier.format(said), speaker))
        )
        for speaker, (term, said), carrier in plan
    ]


def row(measure, without, with_it):
    print(f"| {measure} | {without} | {with_it} |", flush=True)


def accuracy(folder, vocabulary, grammar):
    engine = whisper()

    def hear(clip, words):
        transcript = Transcript(
            Context("en", likely_text=grammar.likely, suggest_terms=words.suggest)
        )
        audio = np.pad(clip.audio, recordings.RATE // 3)
        phrases = transcribe(engine, audio, transcript).phrases
        return words.corrected(transcript.text), phrases

    def both(clips):
        return [[hear(clip, words)[0] for clip in clips] for words in (Vocabulary(), vocabulary)]

    def missed(clips, texts):
        pairs = zip(clips, texts, strict=True)
        return sum(not re.search(rf"\b{clip.name}\b", text, re.IGNORECASE) for clip, text in pairs)

    terms, english = sentences_with_terms(), recordings.load(folder / "english")
    row(f"Terms missed, of {len(terms)}", *(missed(terms, texts) for texts in both(terms)))
    read = both(english)
    row("Word error on read sentences", *(f"{word_error(english, texts):.1f}%" for texts in read))

    utterances = read[1]
    for name in ("short", "nonspeech", "meetings", "multilingual", "formats"):
        for clip in recordings.load(folder / name):
            utterances += hear(clip, vocabulary)[1]
    row(
        f"False commands, in {len(utterances)} utterances",
        "",
        sum(bool(grammar.match(u)) for u in utterances),
    )


def latency(folder, every):
    with Desktop() as desktop:
        desktop.up().start_daemon()
        english = recordings.trimmed(recordings.load(folder / "english"))[::every]
        (file := desktop.config_dir / "vocabulary.txt").parent.mkdir()
        sets = {
            "read sentences": [clip for clip in english if clip.seconds < 9],
            "sentences with a term": recordings.trimmed(sentences_with_terms()[:: 2 * every]),
        }
        for name, clips in sets.items():
            seconds = [], []
            for clip in clips:  # In turn, so that a slow minute weighs on both.
                for each, terms in zip(seconds, ([], TERMS), strict=True):
                    file.write_text("\n".join(term for term, _ in terms))
                    each += dictate(desktop, [clip]).seconds
            medians = (f"{statistics.median(each) * 1e3:.0f} ms" for each in seconds)
            row(f"Median latency, {len(clips)} {name}", *medians)


def matching(grammar):
    read_into(grammar, "\n".join(f"press macro {number} -> text: x" for number in range(1000)))
    said = (
        "Press macro nine hundred.",
        "Press down three times.",
        "Please run the tests again. " * 4,
    )
    worst = max(timeit.timeit(lambda u=u: grammar.match(u), number=200) for u in said)
    row("Slowest match, 1,000 user phrases", "", f"{worst / 200 * 1e3:.2f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--parts", nargs="+", default=["accuracy", "latency", "matching"])
    parser.add_argument("--every", type=int, default=2, help="time only every Nth clip")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        os.environ["XDG_CONFIG_HOME"] = empty
        grammar = load_grammar("en", print)
    print("| Measure | No vocabulary | 100 terms |\n|---|---|---|")
    if "accuracy" in arguments.parts:
        accuracy(arguments.speech, Vocabulary(term for term, _ in TERMS), grammar)
    if "latency" in arguments.parts:
        latency(arguments.speech, arguments.every)
    if "matching" in arguments.parts:
        matching(grammar)


if __name__ == "__main__":
    main()
