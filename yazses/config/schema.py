"""Every setting with its default and allowed values. `design/manual/settings.md` explains each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from yazses import system

Language = Literal[
    "auto", "af", "am", "ar", "as", "az", "ba", "be", "bg", "bn", "bo", "br", "bs", "ca", "cs",
    "cy", "da", "de", "el", "en", "es", "et", "eu", "fa", "fi", "fo", "fr", "gl", "gu", "ha",
    "haw", "he", "hi", "hr", "ht", "hu", "hy", "id", "is", "it", "ja", "jw", "ka", "kk", "km",
    "kn", "ko", "la", "lb", "ln", "lo", "lt", "lv", "mg", "mi", "mk", "ml", "mn", "mr", "ms",
    "mt", "my", "ne", "nl", "nn", "no", "oc", "pa", "pl", "ps", "pt", "ro", "ru", "sa", "sd",
    "si", "sk", "sl", "sn", "so", "sq", "sr", "su", "sv", "sw", "ta", "te", "tg", "th", "tk",
    "tl", "tr", "tt", "uk", "ur", "uz", "vi", "yi", "yo", "yue", "zh",
]  # fmt: skip


class Stt(Struct, frozen=True):
    model: Annotated[str, Meta(min_length=1)] = "auto"
    language: Language = "en"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    reviser: str = ""
    threads: Annotated[int, Meta(ge=0, le=64)] = 0


class Hotkey(Struct, frozen=True):
    key: str = system.DEFAULT_HOTKEY
    """`config/triggers.py` says what this and the next may be."""
    command_key: str = "none"
    latch: bool = False
    backend: Literal["auto", "x11", "evdev", "portal", "none"] = "auto"
    mode: Literal["hold", "toggle", "continuous"] = "hold"
    pause_ms: Annotated[int, Meta(ge=300, le=5000)] = 800
    idle_seconds: Annotated[int, Meta(ge=5, le=3600)] = 60


class Audio(Struct, frozen=True):
    device: str = ""
    max_record_seconds: Annotated[float, Meta(ge=1, le=3600)] = 300
    preroll_ms: Annotated[int, Meta(ge=0, le=2000)] = 0
    pause_music: bool = False


class Feedback(Struct, frozen=True):
    cues: bool = True
    notifications: bool = True
    tray: bool = True
    overlay: bool = True
    show_words: bool = True


class Injection(Struct, frozen=True):
    backend: Literal["auto", "x11", "wlroots", "portal", "uinput", "clipboard", "tmux"] = "auto"
    tmux_pane: str = ""
    tmux_socket: str = ""
    layout: str = ""
    key_delay_ms: Annotated[float, Meta(ge=0, le=200)] = 0


class Application(Struct, frozen=True):
    kind: Literal["auto", "terminal", "gui"] = "auto"
    delivery: Literal["auto", "keys", "paste"] = "auto"
    newline: Literal["auto", "space", "shift_enter", "paste"] = "auto"
    auto_submit: bool = False


class Commands(Struct, frozen=True):
    enabled: bool = True
    closing_phrase: str = ""


class CmdSafety(Struct, frozen=True):
    enabled: bool = True


class SendTo(Struct, frozen=True):
    enabled: bool = False


class TextSettings(Struct, frozen=True):
    cleanup: bool = True
    shell_lines: bool = True
    spoken_punctuation: bool = False
    drop_fillers: bool = False
    rewrite_command: str = ""
    rewrite_seconds: Annotated[int, Meta(ge=1, le=60)] = 5


class VocabularySettings(Struct, frozen=True):
    from_repository: bool = True


class History(Struct, frozen=True):
    days: Annotated[int, Meta(ge=0, le=36_500)] = 0


class Tts(Struct, frozen=True):
    voice: Annotated[str, Meta(pattern=r"^[abefhijpz][fm]_[a-z]+$")] = "af_heart"
    voices_path: str = ""


class Mcp(Struct, frozen=True):
    ask_human: bool = False
    ask_human_per_hour: Annotated[int, Meta(ge=0, le=3600)] = 3
    answer_by_hold_only: bool = False
    privacy_mode: bool = False
    consent_acknowledged: bool = False
    wait_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 45
    page_bytes: Annotated[int, Meta(ge=1000, le=100_000_000)] = 9000


class Agents(Struct, frozen=True):
    announce: Literal["speech", "chime", "off"] = "speech"
    announcements_per_hour: Annotated[int, Meta(ge=0, le=3600)] = 120
    reply_seconds: Annotated[float, Meta(ge=0, le=120)] = 10
    conversation: bool = False
    permission_by_voice: bool = False


class Log(Struct, frozen=True):
    level: Literal["debug", "info", "warning", "error"] = "info"


class Settings(Struct, frozen=True):
    stt: Stt = Stt()
    hotkey: Hotkey = Hotkey()
    audio: Audio = Audio()
    feedback: Feedback = Feedback()
    injection: Injection = Injection()
    commands: Commands = Commands()
    cmdsafety: CmdSafety = CmdSafety()
    sendto: SendTo = SendTo()
    text: TextSettings = TextSettings()
    vocabulary: VocabularySettings = VocabularySettings()
    history: History = History()
    tts: Tts = Tts()
    mcp: Mcp = Mcp()
    agents: Agents = Agents()
    log: Log = Log()
    applications: dict[str, Application] = {}
    """The key is the window's class, in lower case."""
