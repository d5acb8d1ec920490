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
