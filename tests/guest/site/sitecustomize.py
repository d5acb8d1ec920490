"""In the guest, every phrase of speech reads the same: Whisper takes minutes on an emulated CPU.

The microphone and the voice detector before it, and all that comes after it, are real.
"""

import os
import sys
from types import SimpleNamespace


def read(audio, hint, interrupt):
    from yazses.core.evidence import Reading

    return Reading(os.environ["GUEST_HEARS"])


recognizer = SimpleNamespace(read=read)
sys.modules["yazses.speech.loading"] = SimpleNamespace(load_recognizer=lambda _: recognizer)
