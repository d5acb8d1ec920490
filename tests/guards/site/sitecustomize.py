"""On PYTHONPATH, this makes every Python process load one module from an edited copy.

It imports nothing of YazSes, so a process loads the same modules in the same order as ever.
"""

import os
from importlib.machinery import SourceFileLoader


def get_code(loader, name, real=SourceFileLoader.get_code):
    if name != os.environ["EDITED_MODULE"]:
        return real(loader, name)
    copy = os.environ["EDITED_COPY"]
    return compile(loader.get_data(copy), copy, "exec")  # No bytecode is cached.


SourceFileLoader.get_code = get_code
