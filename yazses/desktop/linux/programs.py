"""Find helper programs where the working folder cannot shadow them."""

import os
import shutil
from pathlib import Path


def find(name: str) -> str | None:
    """The program's absolute path. Relative entries of `PATH` are ignored."""
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    return shutil.which(name, path=os.pathsep.join(folders))
