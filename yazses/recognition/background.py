"""Decode on a thread that nothing has to wait for."""

from anyio import to_thread

from yazses.audio.recording import Speech
from yazses.recognition.engine import Cancel, Context, Engine, Result


async def decode_in_background(engine: Engine, context: Context, speech: Speech) -> Result:
    """If the task is cancelled, this returns at once and tells the engine to stop."""
    session, cancel = engine.open(context), Cancel()
    try:
        return await to_thread.run_sync(session.finish, speech, cancel, abandon_on_cancel=True)
    finally:
        cancel.set()
