"""A target, with all that was found out about it just before typing."""

from msgspec import Struct

from yazses import system
from yazses.actions import Profile, Target
from yazses.faults import Fault


class Destination(Struct, frozen=True):
    target: Target
    profile: Profile
    can_see: bool = True
    """Whether the desktop tells us of the focus and of the user's keys."""
    terminal: "system.foreground.Terminal | None" = None
    refusal: Fault | None = None
    """Why nothing may be typed there."""

    @property
    def delivery(self) -> str:
        is_refused = self.is_a_pager or self.refusal not in (None, Fault.FOCUS_MOVED)
        return "none" if is_refused else self.profile.delivery

    @property
    def is_a_pager(self) -> bool:
        """If the user has chosen keys for it, they know that its letters are commands."""
        is_one = self.terminal and self.target.terminal and self.terminal.role == "pagers"
        return bool(is_one) and self.profile.delivery == "real_paste"
