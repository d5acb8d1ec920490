"""Start the daemon's parts, and stop them in order."""

import asyncio
import logging
import signal
from functools import partial

import anyio
from anyio.abc import SocketListener

from yazses import __version__, paths
from yazses.config.schema import Settings
from yazses.core.faults import Fault
from yazses.daemon.coordinator import Coordinator
from yazses.daemon.indicator import show_in_tray
from yazses.daemon.logs import when_the_disk_fills
from yazses.daemon.methods import all_methods
from yazses.daemon.server import Server, listen
from yazses.daemon.systemd import Supervisor

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    """Run until a signal. The caller holds the instance lock."""
    log.info("YazSes %s is starting", __version__)
    hang_up = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]  # nohup
    supervisor, on_the_loop = Supervisor(), asyncio.get_running_loop().call_soon_threadsafe
    try:
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, *hang_up) as signals:
            async with anyio.create_task_group() as tasks:
                parts = Coordinator(settings, tasks)
                when_the_disk_fills(partial(on_the_loop, parts.feedback.tell, Fault.DISK_FULL))
                server = Server(all_methods(settings, parts))
                socket = await SocketListener.from_socket(listen(paths.socket_file()))
                paths.put_up_signpost()
                tasks.start_soon(socket.serve, server.serve)
                tasks.start_soon(supervisor.feed_watchdog)
                tasks.start_soon(_start, parts, supervisor)
                if settings.feedback.tray:
                    tasks.start_soon(show_in_tray, parts)
                await anext(signals)
                supervisor.tell("STOPPING=1")
                log.info("stopping once all that was said is typed; another signal stops at once")
                tasks.start_soon(_finish, parts, tasks.cancel_scope)
                await anext(signals)
                tasks.cancel_scope.cancel()
    finally:
        when_the_disk_fills(None)
        paths.socket_file().unlink(missing_ok=True)
    log.info("stopped")


async def _start(parts: Coordinator, supervisor: Supervisor) -> None:
    """Devices come before the model, so that a status past `loading` tells what is missing."""
    await parts.capture.check()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(parts.capture.run)
        tasks.start_soon(parts.desk.run)
        await parts.desk.check()
        await parts.listener.load()
        supervisor.tell("READY=1")


async def _finish(parts: Coordinator, everything: anyio.CancelScope) -> None:
    await parts.finish()
    everything.cancel()
