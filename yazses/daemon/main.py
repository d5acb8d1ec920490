"""Start the daemon's parts, and stop them in order."""

import asyncio
import contextlib
import logging
import signal
from functools import partial

import anyio

from yazses import __version__, paths
from yazses.config.schema import Settings
from yazses.core.faults import Fault
from yazses.daemon.coordinator import Coordinator
from yazses.daemon.endpoint import Endpoint
from yazses.daemon.indicator import show_in_tray
from yazses.daemon.instance import Claim
from yazses.daemon.logs import when_the_disk_fills
from yazses.daemon.methods import all_methods
from yazses.daemon.server import Server
from yazses.daemon.systemd import Supervisor

log = logging.getLogger(__name__)


async def serve(settings: Settings, claim: Claim) -> None:
    """Run until a signal."""
    log.info("YazSes %s is starting", __version__)
    hang_up = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]  # nohup
    supervisor, on_the_loop = Supervisor(), asyncio.get_running_loop().call_soon_threadsafe
    with contextlib.ExitStack() as at_the_end:
        at_the_end.callback(when_the_disk_fills, None)
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, *hang_up) as signals:
            async with anyio.create_task_group() as tasks:
                parts = Coordinator(settings, tasks)
                when_the_disk_fills(partial(on_the_loop, parts.feedback.tell, Fault.DISK_FULL))
                endpoint = Endpoint(claim, Server(all_methods(settings, parts)), tasks)
                at_the_end.callback(endpoint.close)
                paths.put_up_signpost()
                tasks.start_soon(_stay_until_replaced, endpoint, parts, tasks.cancel_scope)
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


async def _stay_until_replaced(
    endpoint: Endpoint, parts: Coordinator, everything: anyio.CancelScope
) -> None:
    await endpoint.keep_open()
    log.warning("stopping, as another daemon has taken this one's place")
    await _finish(parts, everything)


async def _finish(parts: Coordinator, everything: anyio.CancelScope) -> None:
    await parts.finish()
    everything.cancel()
