"""Run the Kokoro model: eSpeak spells a sentence in phonemes, and the model makes their sound."""

import textwrap
from pathlib import Path

import espeakng_loader
import numpy as np
import onnxruntime
from phonemizer.backend import EspeakBackend
from phonemizer.backend.espeak.wrapper import EspeakWrapper

from yazses.audio.samples import Samples

SYMBOLS = (
    '_;:,.!?__—…"()“” \u0303ʣʥʦʨᵝꭧAI_____O_Q_ST__W_Yᵊabcdef_hijklmnopqrstuvwxyz'
    "ɑɐɒæ__βɔɕç_ɖðʤə_ɚɛɜ__ɟ_ɡ______ɥ_ɨɪʝ______ɯɰŋɳɲɴø_ɸθœ__ɹ_ɾɻ_ʁɽʂʃʈʧ_ʊʋ_ʌɣɤ_χʎ___ʒʔ_______"
    "ˈˌː___ʰ_ʲ____↓_→↗↘___ᵻ"
)
"""The model's vocabulary. A symbol's place is its token, and `_` marks a token with no symbol."""
TOKENS = {symbol: token for token, symbol in enumerate(SYMBOLS) if symbol != "_"}
PADDING = 0
MOST_PHONEMES = 510

SILENCE_DB = -60
LEVEL_WINDOW, LEVEL_STEP = 2048, 512


class Kokoro:
    def __init__(self, model: Path, styles: Samples, accent: str) -> None:
        """`styles` is a voice, which has one vector for each length of sentence."""
        self._styles = styles
        options = onnxruntime.SessionOptions()  # Spinning threads would starve dictation.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
        EspeakWrapper.set_library(espeakng_loader.get_library_path())
        EspeakWrapper.set_data_path(espeakng_loader.get_data_path())
        self._espeak = EspeakBackend(accent, preserve_punctuation=True, with_stress=True)

    def say(self, sentence: str) -> Samples:
        """The sound of a sentence, without the silence that the model puts around it."""
        spelled = " ".join(self._espeak.phonemize([" ".join(sentence.split())]))
        phonemes = " ".join("".join(filter(TOKENS.__contains__, spelled)).split())
        parts = textwrap.wrap(phonemes, MOST_PHONEMES)  # A row of digits can exceed the limit.
        return np.concatenate([_trimmed(self._synthesise(part)) for part in parts])

    def _synthesise(self, phonemes: str) -> Samples:
        inputs = {
            "input_ids": np.array([[PADDING, *map(TOKENS.get, phonemes), PADDING]], np.int64),
            "style": self._styles[min(len(phonemes), len(self._styles)) - 1],
            "speed": np.ones(1, np.float32),
        }
        sound: Samples = self._session.run(None, inputs)[0].ravel()
        return sound


def _trimmed(sound: Samples) -> Samples:
    centred = np.pad(sound**2, LEVEL_WINDOW // 2)
    windows = np.lib.stride_tricks.sliding_window_view(centred, LEVEL_WINDOW)[::LEVEL_STEP]
    power = windows.mean(axis=1)
    [audible] = np.nonzero(power >= power.max() * 10 ** (SILENCE_DB / 10))
    return sound[audible[0] * LEVEL_STEP : (audible[-1] + 1) * LEVEL_STEP]
