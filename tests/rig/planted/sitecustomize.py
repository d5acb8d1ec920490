"""On a daemon's PYTHONPATH, this makes the decoder raise: once for each byte of a named file."""

import os
import sys
from pathlib import Path

if "daemon" in sys.orig_argv:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from yazses.recognition.parakeet.network import Encoder

    def encode(self, *arguments, real=Encoder.encode, **named):
        failures = Path(os.environ["FAILING_READS"])
        if left := failures.stat().st_size:
            os.truncate(failures, left - 1)
            raise RuntimeError("planted in the decoder")
        return real(self, *arguments, **named)

    Encoder.encode = encode
