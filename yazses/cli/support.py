"""Settings and the log."""

import sys
import time
from collections import deque

import msgspec

from yazses import paths
from yazses.cli import diagnosis, service
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, positive, say, settings


def register(verbs: Verbs) -> None:
    config = add_group(verbs, "config", "Show or change the settings.", "yazses config show")
    add_verb(config, "path", config_path, '$EDITOR "$(yazses config path)"')
    add_verb(config, "show", config_show, "yazses config show")
    parser = add_verb(config, "set", config_set, "yazses config set hotkey.key f9")
    parser.add_argument("name", metavar="SECTION.KEY")
    parser.add_argument("value", metavar="VALUE")
    parser = add_verb(config, "hotkey", config_hotkey, "yazses config hotkey")
    parser.add_argument("--command", action="store_true", help="learn the key for voice commands")

    parser = add_verb(verbs, "logs", logs, "yazses logs -n 20 --follow")
    parser.add_argument("-n", "--lines", type=positive, default=100, metavar="N")
    parser.add_argument("-f", "--follow", action="store_true", help="print new lines as they come")

    diagnosis.register(verbs)
    service.register(verbs)


def config_path(arguments: Arguments) -> None:
    """Print where the settings file is, or would be."""
    print(paths.config_file())


def config_show(arguments: Arguments) -> None:
    """Print every setting, with defaults and environment variables applied."""
    import tomlkit

    print(tomlkit.dumps(msgspec.to_builtins(settings())), end="")


def config_set(arguments: Arguments) -> None:
    """Check a value, write it to the settings file, and apply it."""
    from yazses.cli.setting import change

    change(arguments.name, arguments.value)


def config_hotkey(arguments: Arguments) -> None:
    """Make the key, chord, mouse button or pedal that you press next the hotkey."""
    from yazses.cli.hotkey import learn

    learn("hotkey.command_key" if arguments.command else "hotkey.key")


def logs(arguments: Arguments) -> None:
    """Print the end of the daemon's log."""
    path = paths.log_file()
    if not path.exists():
        say(f"There is no log yet at {path}. `yazses start` begins one.")
        return
    while True:
        with path.open(encoding="utf-8", errors="replace") as log:
            sys.stdout.writelines(deque(log, maxlen=arguments.lines))
            if not arguments.follow:
                return
            while not path.exists() or path.stat().st_size >= log.tell():  # Until it is rotated.
                print(log.read(), end="", flush=True)
                time.sleep(0.2)
