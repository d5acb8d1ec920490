"""One target under atheris: `python -m fuzz.engine TARGET FOLDER [libFuzzer's flags or a find]`."""

import importlib
import os
import re
import signal
import sys
from pathlib import Path

import atheris

from fuzz import seeds

WEDGED_AFTER_S = 5
"""Of the processor's time on one input, so that a busy machine does not count."""


def main():
    name, folder, *flags = sys.argv[1:]
    (corpus := Path(folder, "corpus")).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds.of(name)):
        (corpus / f"seed-{number}").write_bytes(seed)
    words = dict.fromkeys(re.findall(rb"[ -]*[\w/.-]{1,40}", b"\n".join(seeds.of(name))))
    Path(folder, "words").write_bytes(b"".join(b'"%s"\n' % word for word in words))

    # Neither the user's files nor their daemon may be found.
    for variable in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        os.environ[variable] = str(Path(folder, "nowhere").resolve())
    with atheris.instrument_imports(include=["yazses", "shlex"]):
        target = importlib.import_module(f"fuzz.targets.{name}")

    def check(data):
        signal.setitimer(signal.ITIMER_VIRTUAL, WEDGED_AFTER_S)
        target.check(data)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    signal.signal(signal.SIGVTALRM, wedged)
    inputs = [] if any(not flag.startswith("-") for flag in flags) else [str(corpus)]
    ours = f"-dict={folder}/words", f"-artifact_prefix={folder}/", "-max_len=2048"
    atheris.Setup([name, *ours, *flags, *inputs], check)
    atheris.Fuzz()


class Wedged(BaseException):
    """Not an `Exception`, which the product might catch."""


def wedged(*_):
    raise Wedged(f"one input took over {WEDGED_AFTER_S} s")


if __name__ == "__main__":
    main()
