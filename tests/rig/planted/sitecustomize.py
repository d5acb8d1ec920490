"""On PYTHONPATH, this makes a daemon's or worker's decoder raise once for each byte of a file."""

import os
import sys
from pathlib import Path


def failing(real):
    def decode(*arguments, **named):
        failures = Path(os.environ["FAILING_READS"])
        if left := failures.stat().st_size:
            os.truncate(failures, left - 1)
            raise RuntimeError("planted in the decoder")
        return real(*arguments, **named)

    return decode


if {"daemon", "yazses.jobs"} & set(sys.orig_argv):
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from yazses.recognition.parakeet.network import Encoder
    from yazses.recognition.whisper.fast import FastWhisper

    Encoder.encode = failing(Encoder.encode)
    FastWhisper.decode = failing(FastWhisper.decode)
