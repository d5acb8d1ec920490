"""In the guest, every phrase of speech reads the same: a model takes minutes on an emulated CPU.

The microphone and the voice detector before it, and all that comes after it, are real.
"""

import os
import sys
from types import SimpleNamespace


def load_engine(settings):
    from yazses.recognition.engine import Result, Traits

    result = Result(os.environ["GUEST_HEARS"])
    session = SimpleNamespace(wants_update=lambda _: False, finish=lambda *_: result)
    return SimpleNamespace(traits=Traits([settings.language], 26), open=lambda _: session)


os.environ["YAZSES_STT_MODEL"] = "base"
loading = SimpleNamespace(load_engine=load_engine, threads_for=None)
sys.modules["yazses.recognition.loading"] = loading
