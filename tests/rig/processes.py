"""Start helper programs, wait for things, and leave nothing running."""

import socket
import subprocess
import time


def wait_until(condition, what, seconds=30):
    """Return the first true value of `condition()`. `what` may be a function, to look late."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.005)
    return value


def wait_for_server(path, what):
    """A socket's file is there a moment before its server listens."""

    def listens():
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(path)) == 0

    wait_until(listens, what)


def end(process):
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Programs:
    """Programs that end together, in the reverse order of their start."""

    def __init__(self, env, log):
        self.env, self._log, self._running = env, log, []

    def start(self, *argv, **streams):
        with self._log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log} | streams
            self._running.append(subprocess.Popen(argv, env=self.env, **streams))
        return self._running[-1]

    def run(self, *argv):
        return subprocess.run(argv, env=self.env, check=True, capture_output=True, text=True).stdout

    def stop(self):
        while self._running:
            end(self._running.pop())
