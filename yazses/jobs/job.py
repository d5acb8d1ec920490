"""One job's state, which is rebuilt from the entries in its journal."""

import contextlib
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
    warnings: list[str] = []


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
        self._sizes = [1 + (0 if item.skip else item.bytes) for item in first.items]
        self._total_size = sum(self._sizes)
        self._recount([])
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
        return self._next if self._next < len(self.plan.items) else None

    @property
    def fraction(self) -> float:
        done: float = self._ended_size
        if (index := self.index) is not None and self.progress.total_seconds:
            done += self._sizes[index] * min(1, self.progress.seconds / self.progress.total_seconds)
        return round(done / self._total_size, 4)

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
        ended = () if files_from is None else self._ended[files_from:]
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
        state: Literal["done", "skipped"] = "done" if outcome.key else "skipped"
        return FileStatus(item.path, state, item.output, outcome.damaged, None, outcome.warnings)

    def _recount(self, ended: list[Outcome]) -> None:
        """Start the tallies afresh. They spare each report of progress a walk over the files."""
        self.outcomes: dict[int, Outcome] = {}
        self.failures: list[Outcome] = []
        self.damaged = self.warned = self._next = self._ended_size = 0
        self._ended: list[Outcome] = []
        self.pages: dict[int, list[bytes]] = {}
        """`pages` keeps the result here once it has cut it, by the size of a page."""
        for outcome in ended:
            self._count(outcome)

    def _count(self, outcome: Outcome) -> None:
        self.outcomes[outcome.index] = outcome
        self._ended.append(outcome)
        self._ended_size += self._sizes[outcome.index]
        self.failures += [outcome] if outcome.fault else []
        self.damaged += outcome.damaged
        self.warned += bool(outcome.warnings)
        self.pages = {}
        while self._next in self.outcomes:
            self._next += 1

    def _apply(self, entry: Entry) -> None:
        match entry:
            case Outcome():
                self._count(entry)
                self.progress, self.crashes = Progress(), 0
            case Mark("kept"):
                self.kept = True
            case Mark("resumed"):
                self._recount([outcome for outcome in self._ended if not outcome.fault])
                self.state, self.fault, self.crashes = "queued", None, 0
            case Mark("done" | "failed" | "cancelled" as state, fault):
                self.state, self.fault = state, Fault.named(fault) if fault else None
