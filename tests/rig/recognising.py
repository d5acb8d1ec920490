"""Run the product's phrase loop on a whole recording, with no daemon around it."""

import anyio

from tests.rig.speech import model_folder
from yazses.audio.recording import Recording
from yazses.recognition.engine import Context
from yazses.recognition.loop import PhraseLoop
from yazses.recognition.transcript import Transcript
from yazses.recognition.whisper.fast import FastWhisper
from yazses.recognition.whisper.session import Whisper


def whisper(threads=1):
    return Whisper(FastWhisper(model_folder(), threads))


def transcribe(engine, audio, transcript=None):
    """Return the transcript, which is a new English one unless one is given."""
    transcript = transcript or Transcript(Context("en"))

    async def run():
        (recording := Recording()).add(audio)
        recording.end()
        await PhraseLoop(recording, transcript, engine).run()

    anyio.run(run)
    return transcript
