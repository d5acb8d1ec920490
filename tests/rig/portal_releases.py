"""How the portals of real desktops differ. Each entry follows that release's source."""

from msgspec import Struct
from msgspec.structs import replace


class Release(Struct, frozen=True):
    desktop: str
    front_end: tuple[int, int] = (1, 22)
    """The version of xdg-desktop-portal itself."""
    shortcuts_version: int = 1
    remote_desktop_version: int = 2
    binds: bool = True
    """Whether `BindShortcuts` takes new shortcuts. Plasma 5 reads them in `CreateSession`."""
    opens_settings: bool = False
    """At each `BindShortcuts`, in place of a dialog."""
    restores: bool = False
    """Whether a new session has the known shortcuts active without `BindShortcuts`."""
    bound_answer: int = 0
    names_what_it_bound: bool = True
    keeps_declined: bool = False


GNOME = Release("GNOME")
PLASMA = Release("KDE", shortcuts_version=2, keeps_declined=True)
PLASMA_6_3 = Release("KDE", (1, 20), opens_settings=True, restores=True)
PLASMA_5 = replace(PLASMA_6_3, front_end=(1, 16), binds=False, remote_desktop_version=1)

RELEASES = {
    "GNOME 48": replace(GNOME, front_end=(1, 20), bound_answer=2),  # It is left uninitialised.
    "GNOME 50": GNOME,
    "Plasma 5.27, portal 1.16": PLASMA_5,
    "Plasma 5.27, portal 1.18": replace(PLASMA_5, front_end=(1, 18)),
    "Plasma 6.1, portal 1.18": replace(PLASMA_6_3, front_end=(1, 18)),
    "Plasma 6.3": PLASMA_6_3,
    "Plasma 6.4": Release("KDE", (1, 20), restores=True, names_what_it_bound=False),
    "Plasma 6.7": PLASMA,
    "Plasma 6.7, portal 1.20": replace(PLASMA, front_end=(1, 20)),
}
