"""One `tools/call`, on a thread and a daemon connection of its own."""

import contextlib
import queue
from typing import Any, Protocol

import msgspec

from yazses import tools, wire
from yazses.client import Connection
from yazses.faults import Fault, YazsesError
from yazses.results import Result

from . import results
from .protocol import CallParams, Json, Peer, ProtocolError

FORM_PATIENCE_S = 280
"""This is just under the lifetime of the consent token that the user's answer would redeem."""


class Host(Protocol):
    session: str

    def send(self, message: Json) -> None: ...


class Call:
    def __init__(self, host: Host, peer: Peer, params: CallParams, form_id: str) -> None:
        self._host, self._peer, self._params = host, peer, params
        self._connection: Connection | None = None
        self._progress = -1.0
        self.form_id = form_id
        self.form_replies: queue.SimpleQueue[Json | None] = queue.SimpleQueue()
        """None stands for an error: the host could not show the form."""
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True
        self.form_replies.put({})
        if connection := self._connection:
            connection.hang_up()

    def run(self) -> Json:
        try:
            return self._through_the_gates()
        except YazsesError as error:
            bad_arguments = error.fault is Fault.BAD_ARGUMENTS
            if error.fault is Fault.UNKNOWN_TOOL or (
                bad_arguments and not self._peer.wants_bad_arguments_as_results
            ):
                raise ProtocolError(-32602, error.fault.value) from error
            return results.failure(error)

    def _through_the_gates(self) -> Json:
        params = self._params
        tools.parse(params.name, params.arguments or {})
        # A stateless host repeats the call with the user's reply, and our token as its state.
        if self._peer.stateless and (reply := params.input_responses.get("consent")) is not None:
            result = self._relay_if_agreed(reply, params.request_state)
        else:
            result = self._relay()
        if not isinstance(token := result.consent_token, str) or not self._peer.shows_forms:
            return results.success(result)

        form = {"method": "elicitation/create", "params": results.consent_form(result)}
        if self._peer.stateless:
            asked = {"inputRequests": {"consent": form}, "requestState": token}
            return {"resultType": "input_required", **asked}
        reply = self._ask(form)
        return results.success(result if reply is None else self._relay_if_agreed(reply, token))

    def _ask(self, form: Json) -> Json | None:
        self._host.send({"id": self.form_id, **form})
        with contextlib.suppress(queue.Empty):
            reply = self.form_replies.get(timeout=FORM_PATIENCE_S)
            if not self.cancelled:
                return reply
        # Otherwise the form stays on the screen, and a yes to it would do nothing.
        params = {"requestId": self.form_id, "reason": "YazSes no longer waits for an answer."}
        self._host.send({"method": "notifications/cancelled", "params": params})
        return {}

    def _relay_if_agreed(self, reply: Json, token: str) -> Result:
        if not results.agreed(reply):
            raise YazsesError(Fault.CONSENT_DECLINED)
        return self._relay(consent_token=token)

    def _relay(self, **added: str) -> Result:
        arguments = (self._params.arguments or {}) | added
        caller = self._peer.client_info.name[: wire.MAX_CALLER_CHARACTERS]
        call = wire.CallTool(self._params.name, arguments, self._host.session, caller)
        with Connection() as self._connection:
            if self.cancelled:
                raise YazsesError(Fault.CONNECTION_LOST)
            return self._connection.call(call, Result, self._report_progress)

    def _report_progress(self, update: Any) -> None:
        now = msgspec.convert(update, wire.Progress)
        token = self._params.meta.progress_token
        if token is not None and now.done > self._progress and not self.cancelled:
            self._progress = now.done
            total = {"total": now.total} if now.total > now.done else {}
            params = {"progressToken": token, "progress": now.done, **total}
            self._host.send({"method": "notifications/progress", "params": params})
