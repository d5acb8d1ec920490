"""Hand a link to the application that Windows has for its scheme."""

import os

from yazses.faults import Fault, YazsesError


def open_link(url: str) -> None:
    try:
        os.startfile(url)
    except (OSError, ValueError) as error:
        raise YazsesError(Fault.CANNOT_OPEN) from error
