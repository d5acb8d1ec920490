"""The links that pre-fill a desktop agent's prompt. None of them submits it."""

from urllib.parse import quote

from yazses.faults import Fault, YazsesError

TARGETS = {
    "claude": "claude://claude.ai/new?q=",
    "claude-code": "claude://code/new?q=",
    "codex": "codex://new?prompt=",
}
MAX_CHARACTERS = 14_000
MAX_URL = 32_000


def link(target: str, text: str) -> str:
    if not text.strip():
        raise YazsesError(Fault.NO_SUCH_DICTATION)
    url = TARGETS[target] + quote(text, safe="", errors="replace")
    if len(text) > MAX_CHARACTERS or len(url) > MAX_URL:
        raise YazsesError(Fault.TOO_LONG_TO_SEND)
    return url
