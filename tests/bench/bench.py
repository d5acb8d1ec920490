"""What the parts of the dictation table share: the clips, the daemon, and the two baselines."""

import time
from functools import cached_property

from faster_whisper import WhisperModel

from tests.bench.dictating import Run, in_turn, ms, row, typed
from tests.rig import recordings, speech
from tests.rig.recordings import word_error
from yazses.recognition.engine import Cancel
from yazses.recognition.parakeet.lexicon import Lexicon
from yazses.recognition.parakeet.network import FRAME_S, Network
from yazses.recognition.parakeet.reading import Reader
from yazses.recognition.parakeet.weights import REACH
from yazses.system import process

COLUMNS = "Measure", "YazSes", "Stock", "Parakeet read whole", "Result", "Goal"


class Bench:
    def __init__(self, folder, desktops, every, settings):
        """A second desktop, if there is one, runs an earlier version."""
        self.folder, self.desktops, self.every, self.settings = folder, desktops, every, settings
        self.desktop = desktops[0]
        self._whisper = WhisperModel(str(speech.model_folder("base")), compute_type="int8")
        parakeet = speech.model_folder("parakeet")
        self._network, self._lexicon = Network(parakeet, process.cores()), Lexicon(parakeet)
        self.read = recordings.load(folder / "english")
        self.clips = recordings.trimmed(self.read)[::every]
        self.baselines(self.clips[:1])

    def load(self, name):
        return recordings.load(self.folder / name)[:: self.every]

    def typed(self, clips, vocabulary=(), **settings):
        return typed(clips, vocabulary, **self.settings, **settings)

    def baselines(self, clips):
        """Stock faster-whisper's run, and that of Parakeet with nothing done before the release."""
        return [_timed(hear, clips) for hear in (self._stock, self._whole)]

    @cached_property
    def runs(self):
        return in_turn(self.desktops, self.clips)

    @property
    def plain(self):
        return self.runs[0]

    @cached_property
    def plain_baselines(self):
        return self.baselines(self.clips)

    def _stock(self, clip):
        segments, _ = self._whisper.transcribe(clip.audio, language=clip.language)
        return "".join(segment.text for segment in segments)

    def _whole(self, clip):
        """A clip that is longer than the encoder's reach is read in parts."""
        reader = Reader(self._network, self._lexicon.mask("auto"))
        parts = recordings.split(clip.audio, REACH * FRAME_S)
        tokens = (token.id for part in parts for token in reader.whole(part, Cancel()).tokens)
        return self._lexicon.decode(tokens)


def _timed(hear, clips):
    run = Run()
    for clip in clips:
        start = time.perf_counter()
        run.texts.append(hear(clip))
        run.seconds.append(time.perf_counter() - start)
    return run


def time_row(measure, ours, stock, whole, goal=""):
    row(measure, ms(ours), ms(stock), ms(whole), f"{ours / stock:.2f} of stock", goal)


def error_row(name, clips, texts, baselines, goal):
    errors = [word_error(clips, each) for each in (texts, *(run.texts for run in baselines))]
    share = f"{errors[0] / errors[1]:.2f} of stock"
    row(f"Word error, {name}", *(f"{error:.1f}%" for error in errors), share, goal)


def change_row(name, clips, texts, usual_texts, goal="", than="the plain run"):
    error, usual = word_error(clips, texts), word_error(clips, usual_texts)
    row(f"Word error, {name}", f"{error:.1f}%", "", "", f"{error - usual:+.1f} on {than}", goal)


def ratio_row(measure, ours, usual, than, goal=""):
    row(measure, ms(ours), "", "", f"{ours / usual:.2f} of {than} ({ms(usual)})", goal)
