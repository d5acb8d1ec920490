"""Build the daemon's parts, start them, and stop them in order."""

import asyncio
import contextlib
import logging
from functools import partial

import anyio
from anyio.abc import TaskGroup

from yazses import __version__, paths, system
from yazses.agents.asker import Asker
from yazses.agents.file_tools import FileTools
from yazses.agents.methods import AgentMethods
from yazses.agents.model_tools import ModelTools
from yazses.agents.playback import VoicePlayer
from yazses.agents.speech import Speech
from yazses.agents.talk.announcer import Announcer
from yazses.agents.talk.hooks import Hooks
from yazses.agents.talk.replies import Replies
from yazses.agents.talk.reports import Reports
from yazses.config.current import Configuration
from yazses.config.schema import Settings
from yazses.daemon.displays import show_displays
from yazses.daemon.logs import when_the_disk_fills
from yazses.daemon.memory import MemoryTrimmer
from yazses.daemon.methods import DictationMethods
from yazses.daemon.reloading import Reloader
from yazses.daemon.server import Server
from yazses.desktop.microphone import Microphone
from yazses.dictation.changeover import Changeover
from yazses.dictation.continuous import Continuous
from yazses.dictation.coordinator import Coordinator
from yazses.dictation.delivery import Delivery
from yazses.dictation.devices import Devices
from yazses.dictation.events import ClipDone, Events, StateChanged
from yazses.dictation.feedback import Feedback
from yazses.dictation.history import History
from yazses.dictation.music import Music
from yazses.dictation.pipeline import Pipeline
from yazses.dictation.recorder import Recorder
from yazses.dictation.repositories import Repositories
from yazses.dictation.targeting import Targeting
from yazses.dictation.transcriber import Transcriber
from yazses.dictation.typist import Typist
from yazses.faults import Fault
from yazses.jobs.methods import JobMethods
from yazses.jobs.queue import Queue
from yazses.jobs.worker import Worker
from yazses.models.downloads import Downloads
from yazses.wire import Methods

log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, settings: Settings, tasks: TaskGroup) -> None:
        self.tasks = tasks
        self.config = config = Configuration(settings)
        self.events = events = Events()
        self.feedback = feedback = Feedback(config, events, tasks)
        shared = config, events, feedback
        self.devices = Devices(*shared)
        self.recorder = Recorder(*shared, Microphone(settings.audio.device))
        self.transcriber = Transcriber(*shared, Repositories(tasks))
        self.targeting = Targeting(config, feedback, self.devices)
        self.delivery = Delivery(*shared, self.targeting, Typist(events, self.devices))
        self.history = History(config, feedback)
        self.pipeline = Pipeline(events, feedback, self.transcriber, self.delivery, self.history)
        self.coordinator = Coordinator(*shared, self.recorder, self.pipeline, tasks)
        self.speech = Speech(self.coordinator, self.transcriber, VoicePlayer(config))
        self.asker = Asker(*shared, self.recorder, self.speech)
        self.devices.has_words = lambda: self.coordinator.holding or self.pipeline.busy
        self.downloads = Downloads(tasks)
        self.changeover = Changeover(
            events, feedback, self.transcriber, self.downloads, tasks, lambda: self.coordinator.busy
        )
        self.continuous = Continuous(events, feedback, self.coordinator, self.devices)
        tasks.start_soon(self.continuous.run)
        tasks.start_soon(Music(config, events).run)
        self.reloader = Reloader(self)
        tasks.start_soon(self.delivery.expire_held_enter)
        tasks.start_soon(MemoryTrimmer(events, self._is_working).run)

    def methods(self) -> Methods:
        """Start the queue of file jobs, and return all that the socket offers."""
        config, worker = self.config, Worker(gives_way=True)
        queue = Queue(paths.jobs_dir(), worker)
        models = ModelTools(config, worker, self.downloads, self.transcriber)
        queue.restore()
        self.tasks.start_soon(queue.run)
        self.events.subscribe(StateChanged, lambda _: worker.pause(self.coordinator.busy))
        self.events.subscribe(ClipDone, lambda _: worker.pause(self.coordinator.busy))
        agents = AgentMethods(config, self.asker, FileTools(config, queue, worker, models), models)
        jobs = JobMethods(config, queue)
        groups = DictationMethods(self), jobs, agents, self._hooks()
        return {call: handler for group in groups for call, handler in group.table().items()}

    def _hooks(self) -> Hooks:
        shared = self.config, self.events, self.feedback
        reports = Reports(self.events, self.delivery, self.tasks)
        replies = Replies(*shared, self.pipeline, self.delivery, self.tasks)
        announcer = Announcer(*shared, self.speech, self.delivery, replies)
        self.targeting.asks_permission = reports.asks_permission
        self.tasks.start_soon(announcer.run)
        return Hooks(self.config, self.feedback, reports, announcer)

    def _is_working(self) -> bool:
        """Continuous dictation may go on all day, so its pauses count as rest."""
        if clip := self.continuous.clip:
            return clip.has_voice or bool(self.pipeline.pending)
        return self.coordinator.busy

    async def start(self, supervisor: "system.supervisor.Supervisor") -> None:
        """Check the devices first, so that any status after `loading` shows what is missing."""
        await self.recorder.check()
        self.tasks.start_soon(self.history.run)
        self.tasks.start_soon(self.recorder.run)
        self.tasks.start_soon(self.devices.run)
        await self.devices.check()
        self.tasks.start_soon(self.reloader.run)
        await self.transcriber.load()
        supervisor.tell("READY=1")
        await self.asker.warm()

    async def stop(self) -> None:
        await self.coordinator.finish()
        await self.history.save()
        self.tasks.cancel_scope.cancel()


async def serve(settings: Settings, claim: "system.instance.Claim") -> None:
    """Run until a signal."""
    log.info("YazSes %s is starting", __version__)
    supervisor = system.supervisor.Supervisor()
    on_the_loop = asyncio.get_running_loop().call_soon_threadsafe
    with contextlib.ExitStack() as at_the_end:
        at_the_end.callback(when_the_disk_fills, None)
        with system.stopping.requests() as signals:
            async with anyio.create_task_group() as tasks:
                daemon = Daemon(settings, tasks)
                when_the_disk_fills(partial(on_the_loop, daemon.feedback.tell, Fault.DISK_FULL))
                endpoint = system.endpoint.Endpoint(claim, Server(daemon.methods()).serve, tasks)
                at_the_end.callback(endpoint.close)
                paths.put_up_signpost()
                tasks.start_soon(_stay_until_replaced, endpoint, daemon)
                tasks.start_soon(supervisor.feed_watchdog)
                tasks.start_soon(daemon.start, supervisor)
                tasks.start_soon(show_displays, daemon)
                await anext(signals)
                supervisor.tell("STOPPING=1")
                log.info("stopping once all that was said is typed; another signal stops at once")
                tasks.start_soon(daemon.stop)
                await anext(signals)
                tasks.cancel_scope.cancel()
    log.info("stopped")


async def _stay_until_replaced(endpoint: "system.endpoint.Endpoint", daemon: Daemon) -> None:
    await endpoint.keep_open()
    log.warning("stopping, as another daemon has taken this one's place")
    await daemon.stop()
