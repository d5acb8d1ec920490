"""The socket's messages: JSON-RPC 2.0, one a line. See `design/internals/socket-protocol.md`.

A request's parameters are a `Call`, whose class names the method. Fields are only ever added.
"""

from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any, ClassVar, Literal

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from yazses.faults import Fault, YazsesError

PROTOCOL = 1
MAX_LINE_BYTES = 1 << 20
MAX_INJECTED_CHARACTERS = 100_000
MAX_SPOKEN_CHARACTERS = 5000
MAX_QUESTION_CHARACTERS = 500
MAX_CALLER_CHARACTERS = 80
MAX_SEARCH_CHARACTERS = 500
MAX_PAGE = 1000
MAX_REPORTED_CHARACTERS = 20_000
DEFAULT_ANSWER_S = 30
LONGEST_ANSWER_S = 120

RequestId = int | float | str | None
StateName = Literal["loading", "idle", "holding", "decoding", "speaking", "listening"]
Question = Annotated[str, Meta(min_length=1, max_length=MAX_QUESTION_CHARACTERS)]
RecordAction = Literal["start", "stop", "toggle", "cancel", "continuous", "pause", "resume"]
HostName = Literal["claude", "codex", "gemini", "opencode"]
Reported = Annotated[str, Meta(max_length=MAX_REPORTED_CHARACTERS)]


class Request(Struct):
    jsonrpc: Literal["2.0"]
    method: str
    id: RequestId | UnsetType = UNSET
    """A notification has no id, and gets no reply."""
    params: Raw = Raw(b"{}")
    protocol: int = PROTOCOL


class ErrorData(Struct, omit_defaults=True):
    fault: str
    retry_after_s: int | None = None


class Error(Struct):
    code: int
    message: str
    data: ErrorData

    @classmethod
    def of(cls, error: YazsesError) -> "Error":
        data = ErrorData(error.code, error.retry_after_s)
        return cls(_RPC_CODES.get(error.fault, -32000), error.fixed_text, data)


class Message(Struct):
    """What the daemon sends: a result, an error, or an `update` while a call goes on."""

    jsonrpc: Literal["2.0"] = "2.0"
    id: RequestId | UnsetType = UNSET
    result: Any = UNSET
    error: Error | UnsetType = UNSET
    method: Literal["update"] | UnsetType = UNSET
    params: Any = UNSET


_RPC_CODES = {
    Fault.PARSE_ERROR: -32700,
    Fault.INVALID_REQUEST: -32600,
    Fault.LINE_TOO_LONG: -32600,
    Fault.NEWER_PROTOCOL: -32600,
    Fault.UNKNOWN_METHOD: -32601,
    Fault.INVALID_PARAMS: -32602,
    Fault.INTERNAL: -32603,
}


# Calls


class Call(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    method: ClassVar[str]


Update = Callable[[object], Awaitable[None]]
Handler = Callable[[Any, Update], Awaitable[object]]
Methods = Mapping[type[Call], Handler]


class GetStatus(Call, frozen=True):
    method = "status"


class Follow(Call, frozen=True):
    """Sends a `Status` update now and at every change."""

    method = "follow"
    live: bool = False
    """Also fill in `level` and `words`, ten times a second while the microphone is open."""


class Record(Call, frozen=True):
    method = "record"
    action: RecordAction


class Last(Call, frozen=True):
    method = "last"
    n: Annotated[int, Meta(ge=1)] = 1
    type: bool = False


class History(Call, frozen=True):
    """Returns past dictations, the newest first."""

    method = "history"
    search: Annotated[str, Meta(max_length=MAX_SEARCH_CHARACTERS)] = ""
    before: Annotated[int, Meta(ge=1, le=2**62)] | None = None
    """To get the next page, give the last id of this one."""
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = MAX_PAGE


class ClearHistory(Call, frozen=True):
    method = "clear_history"


class Retry(Call, frozen=True):
    """Decodes the latest failed clip again."""

    method = "retry"


class Inject(Call, frozen=True):
    method = "inject"
    text: Annotated[str, Meta(max_length=MAX_INJECTED_CHARACTERS)]


class Attach(Call, frozen=True):
    """Tells a daemon that started before the desktop where the desktop is."""

    method = "attach"
    environment: dict[str, str]


class ChooseModel(Call, frozen=True):
    """Has the daemon change over to Parakeet, if `stt.model` is auto and the machine can run it."""

    method = "choose_model"
    download: bool = False
    """Whether it may fetch that model first."""


class Reload(Call, frozen=True):
    """Reads the settings file now, and returns when they are in force."""

    method = "reload"
    wait_for_model: bool = False
    """A new model may have to be downloaded first, which takes minutes."""


class Say(Call, frozen=True):
    method = "say"
    text: Annotated[str, Meta(max_length=MAX_SPOKEN_CHARACTERS)]


class Ask(Call, frozen=True):
    """Sends a `Progress` update each second."""

    method = "ask"
    question: Question
    timeout_s: Annotated[float, Meta(gt=0)] = DEFAULT_ANSWER_S


class ListTools(Call, frozen=True):
    method = "list_tools"


class CallTool(Call, frozen=True):
    """Runs one of `yazses.tools`, and sends `Progress` updates."""

    method = "call_tool"
    name: str
    arguments: dict[str, Any]
    session: Annotated[str, Meta(min_length=16, max_length=128)]
    """A random name that one bridge process keeps for its life."""
    caller: Annotated[str, Meta(max_length=MAX_CALLER_CHARACTERS)] = ""
    """This is used only in the log."""


CHOICE = "choice"
"""This stands for the tool where an agent offers more answers than yes and no."""


class Hook(Call, frozen=True):
    """What an agent reports. While it waits for the user, it is sent a `Progress` each second."""

    method = "hook"
    host: HostName
    event: Literal["started", "finished", "permission"]
    session: Reported
    folder: Reported
    pid: int
    """This process is the agent, or was started by it."""
    text: Reported = ""
    """The turn's last message, or the command or file that permission is asked for."""
    tool: Reported = ""
    """The tool that permission is asked for. It is empty for a shell command."""
    waits: Literal["no", "aside", "blocking"] = "no"
    """Whether the hook can take the user's answer back, and if that holds up the agent."""
    control_socket: Reported = ""
    """Where Codex takes messages."""


SESSION_VARIABLES = (
    "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "DBUS_SESSION_BUS_ADDRESS",
    "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE", "NIRI_SOCKET",
)  # fmt: skip
"""`Attach` may set only these variables."""


# Results


class Notice(Struct, frozen=True):
    fault: str
    message: str

    @classmethod
    def of(cls, fault: Fault) -> "Notice":
        return cls(fault.code, fault.value)


class Download(Struct, frozen=True):
    model: str
    arrived_megabytes: int
    megabytes: int


class Program(Struct, frozen=True):
    name: str
    kind: str
    """This is `agent`, `shell`, `editor`, `password` or `unknown`."""
    folder: str


class Status(Struct, frozen=True):
    state: StateName
    pending: int
    """Clips that have ended and are not yet typed."""
    held_enter: bool
    model: str
    pid: int
    hotkey: str
    missing: list[Notice]
    """What dictation lacks right now."""
    notice: Notice | None
    """The latest thing that went wrong, until the next hold."""
    version: str
    protocol: int = PROTOCOL
    microphone_open: bool = False
    level: float = 0.0
    """The latest peak, from 0 to 1."""
    words: str = ""
    """The present hold's words so far."""
    download: Download | None = None
    """The model that dictation will change over to, until it has."""
    program: Program | None = None
    """What the terminal ran at the latest dictation, if that was found."""
    delivery: str = ""
    """How text was delivered there: `keys`, `paste`, `real_paste` or `none`."""
    mode: str = ""
    """What keeps the present hold going: `hold`, `toggle` or `continuous`."""
    hotkey_mode: str = "hold"
    paused: bool = False
    """Whether the user has told YazSes to leave the microphone closed."""
    question: str = ""
    """What an agent is asking aloud. Like `words`, only a live `Follow` gets it."""


class Dictation(Struct):
    text: str
    typed: bool
    """Whether all of it reached a window."""
    raw: str = ""
    """The words as they were heard, before any clean-up."""


class PastDictation(Struct):
    id: int
    """This is `time` in milliseconds, which no two dictations share."""
    time: float
    text: str
    raw: str
    typed: bool
    application: str
    """The class or app id of the window that had the focus, if the desktop tells it."""
    program: str
    """What that window's terminal ran, if it was found."""
    failed: bool = False
    """Whether speech was lost in decoding, and can be tried again."""


class Reloaded(Struct, frozen=True):
    overridden: list[str]
    """The settings that the daemon takes from its environment, and not from the file."""
    model_problem: Notice | None
    """Why the model that the settings name is not the one in use."""


class Answer(Struct, frozen=True):
    outcome: Literal["answered", "no_answer", "declined"]
    text: str = ""


class HookAnswer(Struct, frozen=True):
    reply: str = ""
    allowed: bool | None = None


class Progress(Struct, frozen=True):
    done: float
    total: float = 0
    """This is 0 if the total is not known."""


class Done(Struct, frozen=True):
    pass
