"""Try the microphone, the model and the voice."""

import math
import time
from pathlib import Path

import anyio
from msgspec.structs import replace

from yazses import audio, system
from yazses.config.schema import Settings
from yazses.desktop.finding import Finding
from yazses.desktop.microphone import Microphone
from yazses.desktop.sound import Block
from yazses.faults import Fault, YazsesError

SAMPLE = Path(audio.__file__).with_name("sample.ogg")
LISTEN_S = 1.0
PATIENCE_S = 5.0


def microphone(settings: Settings) -> Finding:
    if refusal := system.diagnosis.microphone_refusal():
        return refusal
    blocks: list[Block | None] = []
    device = Microphone(settings.audio.device)
    try:
        name = device.check().label
        device.open(blocks.append)
    except YazsesError as error:
        if error.fault is Fault.NO_PORTAUDIO:
            return system.diagnosis.without_sound()
        raise
    deadline = time.monotonic() + PATIENCE_S
    while not blocks and time.monotonic() < deadline:
        time.sleep(0.05)
    time.sleep(LISTEN_S)
    device.close()
    peaks = [float(abs(block).max()) for block in blocks if block is not None]
    if not peaks:
        return Finding("fail", f"{name!r} gives no sound.", Fault.NO_MICROPHONE.value)
    if not max(peaks):
        return Finding("warn", f"{name!r} gives pure silence.", system.diagnosis.UNMUTE)
    return Finding("ok", f"{name!r} peaked at {20 * math.log10(max(peaks)):.0f} dB.")


def model(settings: Settings) -> Finding:
    from yazses.audio.media import Media
    from yazses.audio.recording import Recording
    from yazses.recognition.choice import choose
    from yazses.recognition.engine import Context
    from yazses.recognition.loading import load_engine
    from yazses.recognition.loop import PhraseLoop
    from yazses.recognition.transcript import Transcript

    name = (choice := choose(settings.stt)).model
    try:
        engine = load_engine(replace(settings.stt, model=name, language="en"))
    except YazsesError as error:
        if error.fault is Fault.DOWNLOAD_FAILED:
            return Finding("fail", f"{name} is not downloaded.", "`yazses start` fetches it.")
        raise
    if (language := settings.stt.language) not in ("auto", *engine.traits.languages):
        return Finding("fail", f"{name} does not know {language}.", "Run `yazses models use auto`.")

    async def transcribe() -> str:
        recording, transcript = Recording(), Transcript(Context("en"))
        with SAMPLE.open("rb") as file:
            for block in Media(file).blocks():
                recording.add(block)
        recording.end()
        await PhraseLoop(recording, transcript, engine).run()
        return transcript.text

    if not anyio.run(transcribe):
        return Finding("fail", f"{name} heard nothing in a sample.", Fault.BAD_MODEL.value)
    kind = type(engine).__name__
    return Finding("ok", f"{name} transcribed a sample, on the {kind} engine. {choice.reason}")


def voice(settings: Settings) -> Finding:
    from yazses.agents.voice import Voice

    try:
        list(Voice(settings.tts).speak("Test."))
    except YazsesError as error:
        missing = error.fault is Fault.DOWNLOAD_FAILED
        fix = "`yazses say hello` fetches it." if missing else str(error)
        if settings.mcp.ask_human:
            return Finding("fail", "It does not work, and `mcp.ask_human` needs it.", fix)
        return Finding("warn", "It does not work. Only spoken questions need it.", fix)
    return Finding("ok", f"{settings.tts.voice} synthesised a word.")
