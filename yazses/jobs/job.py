"""One job's state, which is rebuilt from the entries in its journal."""

import contextlib
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec import Struct

from yazses.faults import Fault
from yazses.jobs.calls import FileStatus, JobStatus, State, portable, shown
from yazses.jobs.checkpoint import Checkpoint
from yazses.jobs.journal import Journal
from yazses.jobs.plan import Plan
from yazses.jobs.tasks import Advance, Progress
from yazses.jobs.transcript.formats import Document
from yazses.wire import Notice


class Outcome(Struct, frozen=True, tag=True, omit_defaults=True):
    index: int
    key: str = ""
    """This names the file's checkpoint. With neither a key nor a fault, the file was skipped."""
    damaged: bool = False
    fault: str = ""


class Mark(Struct, frozen=True, tag=True, omit_defaults=True):
    kind: Literal["kept", "resumed", "done", "failed", "cancelled"]
    fault: str = ""


Entry = Plan | Outcome | Mark


class Job:
    def __init__(self, folder: Path, plan: Plan | None = None) -> None:
        """A new job, given its plan; or else the one in `folder`."""
        self.id, self.folder = folder.name, folder
        self._journal = Journal[Entry](folder / "job.jsonl", Entry)
        if plan:
            self._journal.append(plan)
        first, *rest = self._journal.entries
        if not isinstance(first, Plan):
            raise ValueError("the journal does not start with a plan")
        self.plan = first
        self.state: State = "queued"
        self.fault: Fault | None = None
        self.kept = False
        """A kept job outlives its caller and the daemon, and its result can be read later."""
        self.outcomes: dict[int, Outcome] = {}
        self.progress = Progress()
        """This is the progress within the current file."""
        self.crashes = 0
        for entry in rest:
            self._apply(entry)

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def index(self) -> int | None:
        """The index of the next file to transcribe, or None if all have ended."""
        return next((at for at in range(len(self.plan.items)) if at not in self.outcomes), None)

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes.values() if outcome.fault]

    @property
    def fraction(self) -> float:
        sizes = [1 + (0 if item.skip else item.bytes) for item in self.plan.items]
        done: float = sum(sizes[index] for index in self.outcomes)
        if (index := self.index) is not None and self.progress.total_seconds:
            done += sizes[index] * min(1, self.progress.seconds / self.progress.total_seconds)
        return round(done / sum(sizes), 4)

    def record(self, entry: Outcome | Mark) -> None:
        self._journal.append(entry)
        self._apply(entry)

    def end(self, mark: Mark) -> None:
        """End the job even if a full disk keeps that from being saved. It resumes at a restart."""
        with contextlib.suppress(OSError):
            self._journal.append(mark)
        self._apply(mark)

    def task(self, index: int) -> Advance:
        item, plan = self.plan.items[index], self.plan
        return Advance(item.path, portable(self.folder), plan.recipe, item.output, plan.writing)

    def name_of(self, index: int) -> str:
        """A file's path within the job's folder, fit to be shown."""
        return shown(self.plan.items[index].path).removeprefix(f"{shown(self.plan.paths[0])}/")

    def document(self, index: int) -> Document:
        """This reads the disk, so call it on a thread."""
        return Checkpoint(self.folder, self.outcomes[index].key).document()

    def status(self, files_from: int | None = 0) -> JobStatus:
        ended = () if files_from is None else islice(self.outcomes.values(), files_from, None)
        plan, notice = self.plan, Notice.of(self.fault) if self.fault else None
        files = [self._file(outcome) for outcome in ended]
        return JobStatus(
            self.id, self.state, plan.created, plan.paths, len(plan.items), self.fraction, notice,
            files,
        )  # fmt: skip

    def _file(self, outcome: Outcome) -> FileStatus:
        item = self.plan.items[outcome.index]
        if outcome.fault:
            return FileStatus(item.path, "failed", notice=Notice.of(Fault.named(outcome.fault)))
        return FileStatus(
            item.path, "done" if outcome.key else "skipped", item.output, outcome.damaged
        )

    def _apply(self, entry: Entry) -> None:
        match entry:
            case Outcome():
                self.outcomes[entry.index] = entry
                self.progress, self.crashes = Progress(), 0
            case Mark("kept"):
                self.kept = True
            case Mark("resumed"):
                self.outcomes = {at: each for at, each in self.outcomes.items() if not each.fault}
                self.state, self.fault, self.crashes = "queued", None, 0
            case Mark("done" | "failed" | "cancelled" as state, fault):
                self.state, self.fault = state, Fault.named(fault) if fault else None
