"""Run the product's phrase loop on a whole recording, with no daemon around it."""

import anyio

from tests.rig.speech import model_folder
from yazses.audio.recording import Recording
from yazses.config.schema import Stt
from yazses.recognition.engine import Context
from yazses.recognition.loading import load_engine
from yazses.recognition.loop import PhraseLoop
from yazses.recognition.transcript import Transcript


def engine(model, threads=1):
    return load_engine(Stt(str(model_folder(model)), device="cpu", threads=threads))


def transcribe(engine, audio, transcript=None, on_loss=None):
    """Return the transcript, which is a new English one unless one is given."""
    transcript = transcript or Transcript(Context("en"))

    async def run():
        (recording := Recording()).add(audio)
        recording.end()
        await PhraseLoop(recording, transcript, engine, on_loss=on_loss).run()

    anyio.run(run)
    return transcript
