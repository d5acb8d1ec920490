"""Start, stop and watch the daemon."""

import contextlib
import os
import sys
import time
from collections.abc import Callable

import msgspec

from yazses import paths, system, wire
from yazses.cli import watching
from yazses.cli.models import for_dictation
from yazses.cli.verbs import Arguments, Verbs, add_verb, say, settings, warn
from yazses.client import QUICK_CALL_S, Client, Connection
from yazses.config.triggers import label
from yazses.faults import Fault, YazsesError, ungrouped

POLL_S = 0.05
STOP_PATIENCE_S = 60
SOCKET_PATIENCE_S = 15
DAEMON_COMMAND = (sys.executable, "-P", "-m", "yazses", "daemon")
"""With -P, nothing is imported from the working folder."""


def register(verbs: Verbs) -> None:
    add_verb(verbs, "start", start, "yazses start")
    add_verb(verbs, "stop", stop, "yazses stop")
    add_verb(verbs, "restart", restart, "yazses restart")
    add_verb(verbs, "daemon", daemon, "YAZSES_LOG_LEVEL=debug yazses daemon")
    parser = add_verb(verbs, "status", status, "yazses status --follow --json")
    parser.add_argument("--json", action="store_true", help="print JSON, an object a line")
    parser.add_argument("--follow", action="store_true", help="show each change as it happens")
    parser.add_argument("--waybar", action="store_true", help="follow, as a module for waybar")


def daemon(arguments: Arguments) -> None:
    """Run the daemon in the foreground."""
    import logging

    from yazses.config.reader import load_settings
    from yazses.daemon.logs import start_logging

    warnings: list[str] = []
    chosen = load_settings(warnings.append)
    claim = system.instance.Claim()
    system.memory.share_one_heap()
    start_logging(chosen.log.level)
    log = logging.getLogger("yazses")
    for warning in warnings:
        log.warning("%s", warning)
    exit_status = 0
    try:
        import anyio

        from yazses.daemon.main import serve

        anyio.run(serve, chosen, claim)
    except Exception as raised:
        error = ungrouped(raised)
        expected = isinstance(error, YazsesError | OSError)
        log.critical("%s", error, exc_info=error if arguments.debug or not expected else None)
        exit_status = 1
    logging.shutdown()
    os._exit(exit_status)  # A model may still be loading on its thread, which cannot be joined.


def start(arguments: Arguments) -> None:
    """Start the daemon in the background, and return when it is ready."""
    if _is_out_of_reach():
        say("YazSes is running but has lost its socket, so it is started again.")
        _prepare(quietly=True)
        stop(arguments)
    if system.instance.running_pid():
        say("YazSes is already running.")
        _wait_until_ready(lambda: bool(system.instance.running_pid()))
    elif system.service.in_charge():
        _launch_as_a_service()
    else:
        _launch()
    session = {name: os.environ[name] for name in wire.SESSION_VARIABLES if name in os.environ}
    with Connection(timeout_s=QUICK_CALL_S) as connection:
        ready = connection.call(wire.Attach(session), wire.Status)
    if ready.missing:
        say("YazSes is running, but dictation lacks something:")
        for notice in ready.missing:
            say(f"  {notice.message}")
    elif ready.hotkey == "none":
        say("YazSes is ready. `yazses record toggle` starts and ends a dictation.")
    else:
        key, is_held = label(ready.hotkey), ready.hotkey_mode == "hold"
        how = f"Hold {key}, speak, let go." if is_held else f"Tap {key}, speak, and tap it again."
        say(f"YazSes is ready. {how}")
    _ask_for_the_best_model()


def stop(arguments: Arguments) -> None:
    """Stop the daemon, once it has typed what was said."""
    pids = system.instance.running_pids()
    if system.service.in_charge():  # Do this even with no daemon: one may be about to start.
        system.service.stop()
    for pid in pids:
        _end(pid)
    say("YazSes has stopped." if pids else "YazSes is not running.")


def restart(arguments: Arguments) -> None:
    """Stop and start the daemon, as after an upgrade."""
    _prepare(quietly=True)  # A wrong setting must not cost the user a working daemon.
    if system.instance.running_pid():
        stop(arguments)
    start(arguments)


def status(arguments: Arguments) -> None:
    """Say what the daemon is doing. Exits with 1 when none is running."""
    if arguments.waybar:
        watching.follow_for_waybar()
    elif arguments.follow and not arguments.json and sys.stdout.isatty():
        watching.follow_on_terminal()
    else:
        for now in Client().follow() if arguments.follow else [Client().status()]:
            print(_describe(now, arguments), flush=True)


def _ask_for_the_best_model() -> None:
    from yazses.models.catalogue import CATALOGUE

    # The hub's own library knows this variable, but takes long to import.
    is_offline = os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE")
    with contextlib.suppress(YazsesError), Connection(timeout_s=QUICK_CALL_S) as connection:
        now = connection.call(wire.ChooseModel(download=not is_offline), wire.Status)
        if download := now.download:
            say(
                f"You can dictate with {now.model} while {download.model}, which makes half as "
                f"many mistakes, is downloaded ({download.megabytes / 1000:.1f} GB).\n"
                f"{CATALOGUE[download.model].credit}\n"
                "`yazses models progress` shows how far it is. "
                f"To do without it: `yazses models use {now.model}`."
            )


def _describe(now: wire.Status, arguments: Arguments) -> str:
    if arguments.json:
        return msgspec.json.encode(now).decode()
    if arguments.follow:
        return ": ".join([now.state, *watching.messages(now)[:1]])
    facts = f"model {now.model}, hotkey {now.hotkey}, {now.pending} pending, pid {now.pid}"
    lines = [f"{now.state} ({facts})", *watching.messages(now)]
    if now.paused:
        lines.append("Dictation is paused. `yazses record resume` turns it on again.")
    if now.delivery:
        lines.append(watching.destination(now))
    if it := now.download:
        lines.append(f"Installing {it.model}: {it.arrived_megabytes} of {it.megabytes} MB.")
    return "\n".join(lines)


def _end(pid: int) -> None:
    for end in (system.stopping.ask, system.stopping.kill):
        if pid in system.instance.running_pids():
            end(pid)
        deadline = time.monotonic() + STOP_PATIENCE_S
        while time.monotonic() < deadline:
            if pid not in system.instance.running_pids():
                return
            time.sleep(POLL_S)
    raise YazsesError(Fault.CONNECTION_LOST, f"Process {pid} does not end.")


def _is_out_of_reach() -> bool:
    """Whether a daemon runs but stays without a socket. Older versions never make it again."""
    deadline = time.monotonic() + SOCKET_PATIENCE_S
    while system.instance.running_pid():
        if time.monotonic() > deadline:
            return True
        with contextlib.suppress(YazsesError), Connection(timeout_s=QUICK_CALL_S):
            break
        time.sleep(POLL_S)
    return False


def _prepare(*, quietly: bool = False) -> None:
    """Check the settings and fetch the model here, where the user sees errors and progress."""
    from yazses.config.reader import load_settings
    from yazses.models import library

    stt = (load_settings(lambda _: None) if quietly else settings()).stt
    if library.listed_name(stt.model) not in library.present():
        library.ensure(for_dictation(stt))
    if stt.reviser:
        library.ensure(stt.reviser, "stt.reviser")


def _launch() -> None:
    _prepare()
    for folder in (paths.runtime_dir(), paths.state_dir()):  # Without them there will be no log.
        try:
            paths.make_private(folder)
        except OSError as error:
            detail = f"{folder} cannot be made: {error.strerror}."
            raise YazsesError(Fault.UNSAFE_FOLDER, detail) from error
    process = system.children.detach(DAEMON_COMMAND)
    # If two starts race, this daemon may lose the lock, and then the other one will do.
    _wait_until_ready(lambda: process.poll() is None or bool(system.instance.running_pid()))


def _launch_as_a_service() -> None:
    _prepare()
    if ignored := sorted(name for name in os.environ if name.startswith("YAZSES_")):
        warn(f"the service does not see {', '.join(ignored)}. Use `yazses config set`.")
    try:
        system.service.start()
    except YazsesError as error:
        raise YazsesError(error.fault, _last_words() or error.detail) from error
    _wait_until_ready(lambda: bool(system.instance.running_pid()))


def _wait_until_ready(alive: Callable[[], bool]) -> None:
    while alive():
        with contextlib.suppress(YazsesError):
            if Client().status().state != "loading":
                return
        time.sleep(POLL_S)
    raise YazsesError(Fault.START_FAILED, _last_words())


def _last_words() -> str:
    with contextlib.suppress(OSError, IndexError):
        line = paths.log_file().read_text("utf-8", "replace").splitlines()[-1]
        return line.partition(" CRITICAL ")[2]
    return ""
