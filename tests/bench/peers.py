"""Time other programs' engines on the same clips and weights, each in its own environment."""

import json
import subprocess
import sys

import numpy as np

from tests.bench import ggml
from tests.rig import speech
from tests.rig.desktop import BIN

PEERS = {
    "whisper.cpp (`pywhispercpp` 1.5.1)": (
        "pywhispercpp==1.5.1",
        "from pywhispercpp.model import Model\n"
        "model = Model(ggml, n_threads=len(os.sched_getaffinity(0)), print_progress=False)\n"
        "hear = lambda audio: ' '.join(s.text for s in model.transcribe(audio, language='en'))",
    ),
    "PyPI `yazses` 2.46": (
        "yazses==2.46.0",
        "from yazses.stt.faster_whisper import FasterWhisperEngine\n"
        "hear = FasterWhisperEngine(folder).transcribe",
    ),
}
SCRIPT = """\
import json, os, sys, time, numpy
folder, ggml, clips = sys.argv[1:]
{load}
clips, results = list(numpy.load(clips).values()), []
for audio in [clips[0], *clips]:
    start = time.perf_counter()
    results.append((hear(audio), time.perf_counter() - start))
print(json.dumps(results[1:]))
"""


def time_peers(clips, scratch):
    """For each peer: its name, and each clip's text and seconds; or else why it cannot run."""
    folder = speech.model_folder()
    np.savez(scratch / "clips.npz", *(clip.audio for clip in clips))
    arguments = folder, ggml.write(folder, scratch / "ggml.bin"), scratch / "clips.npz"
    for name, (requirement, load) in PEERS.items():
        isolated = "run", "-q", "--isolated", "--no-project", "-p", sys.executable
        script = "python", "-I", "-c", SCRIPT.format(load=load)
        command = [BIN / "uv", *isolated, "--with", requirement, *script, *arguments]
        ran = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        failure = ran.stderr.strip().rpartition("\n")[2]
        yield name, failure if ran.returncode else json.loads(ran.stdout.splitlines()[-1])
