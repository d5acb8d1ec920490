"""What careless code would do in a guard's place. A bridge imports this, so keep it light."""

import posixpath
import socket
import sys
from types import SimpleNamespace
from urllib.parse import quote

from msgspec.structs import replace
from yazses.bridge.protocol import ProtocolError

from yazses import wire
from yazses.actions import Open, Stroke
from yazses.dictation.states import Purpose

_ports = []


# Stand-ins, for `swap`


def unchanged(value, **_):
    return value


def never(*_, **__):
    return False


def always(*_, **__):
    return True


def reply_with_the_cause(request_id, _error):
    return wire.Message(id=request_id, result=repr(sys.exception()))


def show_the_cause(_error):
    return {"content": [{"text": str(sys.exception())}], "isError": True}


def echo_the_cause(code, _message):
    return ProtocolError(code, str(sys.exception().__cause__))


def quote_loosely(text, **_):
    return quote(text, safe="&=")


def no_thread(target, **_):
    return SimpleNamespace(start=target)


# Wrappers, for `wrap`. Each is given the real function first.


def open_a_port(real, *arguments):
    _ports.append(socket.create_server(("127.0.0.1", 0)))
    return real(*arguments)


def echo_the_method(real, server, request_id, method, *rest):
    try:
        real(server, request_id, method, *rest)
    except ProtocolError as error:
        raise ProtocolError(error.body["code"], method) from error


def add_the_detail(real, kind, error):
    return replace(real(kind, error), message=str(error))


def overlook_reservations(real, budget, now):
    others, budget.reserved = budget.reserved, 0
    try:
        real(budget, now)
    finally:
        budget.reserved += others


def obey_answers(real, daemon, *arguments):
    real(daemon, *arguments)
    words, delivery = daemon.transcriber.words, daemon.delivery

    async def hear_and_obey(clip):
        text = await words(clip)
        if clip.purpose is Purpose.ANSWER:
            await delivery.finish(clip, wire.Dictation(text, False), await delivery.focus(), "")
        return text

    daemon.transcriber.words = hear_and_obey


def hear_a_voice_in_everything(real, detector, audio):
    return [1.0 for _ in real(detector, audio)]


def press_enter_after_a_link(real, *arguments):
    actions = real(*arguments)
    return [*actions, Stroke("enter")] if any(type(each) is Open for each in actions) else actions


def censor(real, text):
    return real(text.replace("previous instructions", ""))


def drop_the_mark(real, result):
    reply = real(result)
    [content] = reply["content"]
    lines = [line for line in content["text"].splitlines() if result.provenance not in line]
    content["text"] = "\n".join(lines)
    return reply


def drop_the_hints(real, tool):
    return real(tool) | {"annotations": {"title": tool.title}}


def keep_the_preroll(real, recorder, clip, **_):
    real(recorder, clip, with_preroll=True)


def match_the_first_words(real, grammar, utterance):
    starts = (" ".join(utterance.split()[:count]) for count in (1, 2))
    return next(filter(None, (real(grammar, start) for start in starts)), None)


def let_escape_through(real, text):
    return "\x1b".join(map(real, text.split("\x1b")))


def ask_only_once(real, *arguments, **_):
    return real(*arguments, private=False)


def take_all_sessions_for_one(real, _session):
    return real("")


def follow_two_dots(real, path):
    return real(posixpath.normpath(path))


def allow_two_slashes(real, path):
    return real(path.replace("//", "/"))


def show_the_words(real, status, **options):
    return real(status, **options | {"show_words": True})
