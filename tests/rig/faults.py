"""Plant faults, from outside, in the programs that a desktop starts from now on."""

import contextlib
import subprocess
from pathlib import Path

PLANTED = Path(__file__).with_name("planted")


def failing_reads(desktop):
    """Returns a file. The decoder raises once for each byte that is written to it."""
    (file := desktop.root / "failing-reads").touch()
    path = ":".join(filter(None, [str(PLANTED), desktop.env.get("PYTHONPATH")]))
    desktop.env.update(PYTHONPATH=path, FAILING_READS=str(file))
    return file


class Disk:
    """The settings and the log are on it."""

    def __init__(self, desktop):
        library, self._folder = desktop.root / "full_disk.so", desktop.root / "disk"
        command = "gcc", "-shared", "-fPIC", "-o", library, PLANTED / "full_disk.c"
        subprocess.run(command, check=True)
        self._folder.mkdir()
        for name in ("config_home", "state_home"):
            (desktop.root / name).symlink_to((desktop.root / name).rename(self._folder / name))
        desktop.env.update(LD_PRELOAD=str(library), FULL_DISK=str(self._folder.resolve()))

    @contextlib.contextmanager
    def full(self):
        (flag := self._folder.with_suffix(".full")).touch()
        yield
        flag.unlink()
