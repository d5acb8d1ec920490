"""The two gates that withhold a call until the user has agreed to it."""

import hashlib
import secrets
import time
from pathlib import Path

import anyio
from msgspec.structs import replace

from yazses import paths
from yazses.agents.tokens import Tokens
from yazses.config.current import Configuration
from yazses.results import Result
from yazses.tools import JobStatus, Transcribing

CONSENT_LASTS_S = 3600
"""Codex keeps one bridge for all its conversations, so a session may never end."""
CONSENT_DISCLOSURE = (
    "An agent wants the words in audio or video files. YazSes recognises them on this machine, "
    "but then hands them to the agent, which may send them to its model's provider. Agreeing "
    "covers all such calls for one hour, or until this MCP session ends if that is sooner."
)
PRIVACY_DISCLOSURE = (
    "An agent wants audio or video transcribed in privacy mode. The words go to a private "
    "file on this machine; the agent gets that file's path, the length and the language. An agent "
    "that can read your files can read that one too. Agreeing covers this one call."
)


class Gates:
    def __init__(self, config: Configuration) -> None:
        self._config = config
        self._tokens = Tokens()

    def withhold(
        self, session: str, tool: Transcribing | JobStatus, *, private: bool
    ) -> Result | None:
        """The reply to give instead of doing the work, or None if the call may go through."""
        acknowledged = self._config.settings.mcp.consent_acknowledged
        if not private and (acknowledged or _has_consented(session)):
            return None
        call, now = (session, replace(tool, consent_token="")), anyio.current_time()
        if self._tokens.redeem(tool.consent_token, call, now):
            if not private:
                paths.make_private(_record(session).parent)
                _record(session).touch()
            return None
        self._tokens.issue(token := secrets.token_urlsafe(16), call, now)
        disclosure = PRIVACY_DISCLOSURE if private else CONSENT_DISCLOSURE
        return Result("withheld", disclosure, consent_token=token)


def _has_consented(session: str) -> bool:
    record = _record(session)
    return record.exists() and 0 <= time.time() - int(record.stat().st_mtime) < CONSENT_LASTS_S


def _record(session: str) -> Path:
    """Consent is noted in a file, so that it outlives a restart. Logging out deletes it."""
    return paths.runtime_dir() / "consents" / hashlib.sha256(session.encode()).hexdigest()
