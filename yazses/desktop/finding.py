"""The result of trying one part."""

from typing import Literal

from msgspec import Struct


class Finding(Struct, frozen=True):
    status: Literal["ok", "warn", "fail"]
    """Dictation still works if the status is `warn`."""
    detail: str
    fix: str = ""

    def line(self, part: str) -> str:
        return f"{self.status:<5} {part:<11} {self.detail}"
