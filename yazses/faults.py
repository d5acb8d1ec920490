"""Everything that can go wrong, as a closed set of codes with fixed text.

Only a code and its text cross the socket or reach a notification. Whatever could hold a path, an
argument or a heard word goes in `YazsesError.detail`, which stays in the process that raised it.
"""

import errno
from enum import Enum, unique


@unique
class Fault(Enum):
    """A cause, and the next step."""

    # The socket
    PARSE_ERROR = "The line is not JSON. Send one JSON-RPC 2.0 request a line, in UTF-8."
    INVALID_REQUEST = "The line is not a JSON-RPC 2.0 request. Give `jsonrpc`, `id` and `method`."
    UNKNOWN_METHOD = "No such method. After an upgrade, run `yazses restart`."
    INVALID_PARAMS = "The parameters do not fit this method. Check their names, types and limits."
    NOT_UTF8 = "The text or path is not valid UTF-8. Convert or rename it."
    LINE_TOO_LONG = "The line is over 1 MiB. Send less at a time."
    NEWER_PROTOCOL = "The daemon is older than this client. Run `yazses restart`."
    TOO_MANY_CLIENTS = "The daemon has too many clients. Close some and try again."
    INTERNAL = "YazSes failed unexpectedly. `yazses logs` has the cause."

    # The daemon's life
    NOT_RUNNING = "The YazSes daemon is not running. Run `yazses start`."
    CONNECTION_LOST = "The daemon stopped answering. Run `yazses restart`, then try again."
    ALREADY_RUNNING = "A YazSes daemon is already running. Stop it first with `yazses stop`."
    START_FAILED = "The daemon did not start. `yazses logs` has more."
    STOPPING = "The daemon is stopping. Run `yazses start`, then try again."
    UNSUPPORTED_SYSTEM = "YazSes runs on Linux, Windows and macOS, and has no code for this system."
    SERVICE_FAILED = "systemd refused. `journalctl --user -u yazses` has more."
    LAUNCHD_FAILED = "launchd refused. Allow YazSes's Python in System Settings, under Login Items."
    UNSAFE_FOLDER = "Remove that folder, or point the XDG variable at one of your own."
    BAD_SETTINGS = "Correct it there, or with `yazses config set`."
    SETTINGS_KEPT = "The last good settings stay in force. `yazses config show` says what is wrong."
    SETTING_IGNORED = "A setting has no effect. `yazses config show` says which, and why."
    MODEL_KEPT = "The new model did not load, so the old one stays. `yazses logs` has the cause."
    NOT_SAVED = "The settings file could not be changed. `yazses logs` has the cause."
    NO_SUCH_SETTING = "`yazses config show` lists them all."
    BAD_FILE = "Correct the file and try again."
    FILE_TOO_LARGE = "Nothing was changed. Remove entries that you no longer need, and try again."

    # Models and files
    UNKNOWN_MODEL = "Use a name from `yazses models list`, a Whisper model's hub id, or its folder."
    DOWNLOAD_FAILED = "The model could not be downloaded. Check the network, and retry: it resumes."
    BAD_MODEL = "The model cannot be loaded. `yazses models verify` checks it; or pick another."
    PARAKEET_NOT_FETCHED = (
        "Parakeet could not be fetched, so the smaller model stays. `yazses logs` has the cause, "
        "and `yazses start` tries again."
    )
    PARAKEET_BROKEN = (
        "Parakeet cannot be loaded, so the smaller model is used. "
        "Run `yazses models remove parakeet`, then `yazses start`."
    )
    MODEL_DAMAGED = "Fetch it again: `yazses models remove`, then `yazses models download`."
    NOT_INSTALLED = "No installed model has that name. List the models, and download one if needed."
    NOT_IN_CATALOGUE = "Only models in the catalogue can be downloaded here. List the models."
    MODEL_IN_USE = "That is the model in `stt.model`. Pick another first: `yazses models use`."
    DISK_FULL = "The disk is full. Free some space, and try again."
    UNKNOWN_LANGUAGE = (
        "The model does not know that language. Use a code such as en, or set `stt.model` to auto."
    )
    FILE_NOT_FOUND = "The file does not exist. Check the path."
    FILE_UNREADABLE = "The file cannot be read. Check that it is a file, and its permissions."
    FILE_EMPTY = "The file is empty. Check that it was saved or copied whole."
    NOT_MEDIA = "The file is not audio or video that can be read. Convert it to WAV or FLAC."
    NO_INDEX = (
        "The file was cut short, and has lost the index that an MP4 needs. Copy it again whole; if "
        "its recorder was killed, a repair tool such as untrunc may rebuild it."
    )
    NO_SUCH_TRACK = "The file has fewer audio tracks than that. Ask for a lower one, or for all."
    NO_AUDIO = "The file has no audio track. Pick one with sound."
    FILE_TOO_LONG = "The recording is over 12 hours long. Split it into parts."

    # Jobs
    NO_MEDIA_FILES = "No file in the folder is named as audio or video. Name each one outright."
    TOO_MANY_FILES = "There are over 10,000 recordings. Take a part of the folder at a time."
    OUTPUT_EXISTS = "The output exists already. Pick another name, or replace it with `--force`."
    CANNOT_WRITE = "The transcript cannot be written there. Pick another place with `--output`."
    BAD_JOB_ID = "That is not a job id. Give the 16 characters that YazSes returned."
    NO_SUCH_JOB = "There is no such job. Jobs are kept for seven days; transcribe the file again."
    NO_SUCH_PAGE = "The result has fewer pages. Start from page 1."
    JOB_CANCELLED = "The job was cancelled. The same command goes on from where it stopped."
    NO_SPEAKER_MODEL = (
        "The model that tells voices apart could not be fetched, so they were compared by timbre, "
        "which often confuses them. `yazses models download campplus` fetches it."
    )
    NO_LANGUAGE_MODEL = (
        "The model that detects languages could not be fetched, so only those that Parakeet knows "
        "were heard. `yazses models download base` fetches it."
    )
    NEWER_JOB = "A later version of YazSes wrote that job. Upgrade to read it."

    # Agents
    UNKNOWN_TOOL = "No such tool. List the tools again."
    BAD_ARGUMENTS = (
        "The arguments do not fit the tool's input schema. Check names, types and limits."
    )
    BAD_PATH = "Give the absolute path of a local file, with no `..`, URL or network share."
    CONSENT_DECLINED = (
        "The user did not agree, so do not retry. If they saw no question, they can set "
        "`mcp.consent_acknowledged`; with `mcp.privacy_mode`, every call asks."
    )
    QUEUE_FULL = "Too many calls are waiting. Try again when some have finished."
    WORKER_DIED = "The file crashed or stalled the decoder. Convert it to WAV, and try again."
    ASKING_IS_OFF = "Spoken questions are off. Ask in writing; the user can set `mcp.ask_human`."
    ASKING_IS_PRIVATE = "`mcp.privacy_mode` allows no spoken questions. Ask in writing."
    BUDGET_SPENT = "This hour's questions (`mcp.ask_human_per_hour`) are used up. Ask in writing."
    BUSY = "The user is dictating, or being spoken to. Try again in a few seconds."
    INTERRUPTED = "The user stopped the voice before it had finished. Ask in writing."
    PERMISSION_PROMPT = (
        "The agent is asking for permission, so nothing was typed. `yazses last` has the words."
    )
    NOT_AN_ANSWER = 'That was neither "allow once" nor "deny". Answer in the terminal.'
    NOT_ALL_HEARD = 'Not all of that request was read out. Say "read it all", or use the terminal.'
    NOT_ANSWERED = "Your answer could not be given to the agent. Answer in the terminal."
    REPLY_NOT_SENT = "Your reply could not be sent. `yazses last --type` types it in the terminal."
    TOO_MANY_ANNOUNCEMENTS = "Agents are silent for now: see `agents.announcements_per_hour`."
    NO_AGENTS = "No agent is installed in your PATH. Name one: claude, codex, gemini or opencode."
    ODD_PATH = "Agents' shells cannot all run it. Install YazSes in a folder with a plain name."
    CHANGED_MEANWHILE = "It was left alone. Run the command again."
    READ_ONLY = "Nothing was changed. Make it writable, or register YazSes there by hand."
    NOT_ASKED = "Nothing was changed, as there is no terminal to ask in. Add `--yes`."

    # The voice
    VOICE_FAILED = "The voice could not say that. Reword it in plain sentences."
    TEXT_TOO_LONG = "Shorten it."
    NO_VOICE_EXTRA = (
        "The voice is not installed. Install YazSes with its `voice` extra: run the set-up again "
        "with `--voice`, or on Windows with `-Voice`."
    )
    NO_VOICE_FILE = (
        "The voice's file is missing or damaged. Check `tts.voice` and `tts.voices_path`."
    )

    # Dictation
    NO_DISPLAY = (
        "No desktop: the hotkey and typing are off. Run `yazses start` in your desktop session."
    )
    NO_HOTKEY_BACKEND = (
        "No hotkey works here; `yazses record` does. Answer the desktop's dialog if it shows one; "
        "otherwise `yazses doctor` has the fix."
    )
    NO_SHORTCUT = (
        "The desktop has given YazSes no key. Choose one in its settings; `yazses doctor` says how."
    )
    NO_TYPING_BACKEND = (
        "Nothing here can type into a window. Answer the desktop's dialog if it shows one; "
        "otherwise `yazses doctor` has the fix."
    )
    PERMISSION_DECLINED = "The desktop refused keyboard access. `yazses restart` asks again."
    LINUX_BACKEND = "Only Linux has that `injection.backend`, so nothing is typed. Set it to auto."
    NO_ACCESSIBILITY = (
        "macOS does not let YazSes see the hotkey or type. Allow it in System Settings, under "
        "Privacy & Security, Accessibility, and run `yazses restart`."
    )
    NO_TMUX_PANE = "The tmux pane cannot be reached. Check `injection.tmux_pane`."
    NOT_ON_LAYOUT = "A character cannot be typed on this layout. `yazses last` has the words."
    NO_HOTKEY = "The hotkey is not on this keyboard. Pick another: `yazses config hotkey`."
    NOTHING_PRESSED = "No key was seen. Try again; if a pedal is never seen, have it send F13."
    NEEDED_FOR_TYPING = (
        "That cannot be the hotkey, as it is needed for typing. Hold Ctrl, Alt or Super with the "
        "key, or have your pedal send F13."
    )
    CANNOT_LEARN = (
        "This desktop shows YazSes no keys. Choose the shortcut in the desktop's settings, or "
        "allow input devices as `yazses doctor` says."
    )
    NO_PORTAUDIO = "No sound server answers, and PortAudio is missing. `yazses doctor` has the fix."
    NO_MICROPHONE = (
        "No microphone, or not the one that `audio.device` names. Plug it in, or on Linux start "
        "the sound server. `yazses microphones` lists them."
    )
    NO_SPEAKER = "No speaker works. Plug one in, or on Linux start the sound server."
    MICROPHONE_LOST = "The microphone stopped. What it heard is kept; check it and speak again."
    MICROPHONE_MUTED = "The microphone gave pure silence. Unmute it, or check `audio.device`."
    TIME_LIMIT = "The recording reached `audio.max_record_seconds`. Let go, then press again."
    HELD_TOO_EARLY = "You stopped a question, so nothing was sent. `yazses last` has the words."
    LEFT_LATCHED = "Hands-free recording hit its time limit. `yazses last` has the words."
    LEFT_THE_WINDOW = "YazSes has stopped listening, as the window changed. Tap the key to go on."
    NOTHING_SAID = "YazSes has stopped listening, as nothing was said for `hotkey.idle_seconds`."
    PAUSED = "The user has paused dictation. The tray or `yazses record resume` turns it on again."
    NO_WORDS = "YazSes heard a voice, but could make out no words in it. Say it again."
    DECODE_FAILED = "Part of the speech could not be decoded. `yazses history --retry` tries again."
    SCREEN_LOCKED = (
        "The screen was locked, or no window had the keyboard. `yazses last` has the words."
    )
    NO_WINDOW = "There was no display to type into. `yazses last` has the words."
    FOCUS_MOVED = "The focus moved, so typing stopped. `yazses last --type` types the words."
    KEYS_HELD = "A key stayed down, so typing stopped. `yazses last --type` types the words."
    TYPING_STOPPED = "The desktop took the keyboard back. `yazses last --type` types the words."
    PASSWORD_PROMPT = (
        "A password is being asked for, so nothing was typed. `yazses last` has the words."
    )
    SECURE_INPUT = (
        "Secure Input is on, as for a password, so nothing was typed. `yazses last` has the words, "
        "and `yazses doctor` names the application."
    )
    ELEVATED_WINDOW = (
        "That window runs as administrator, so Windows lets nothing be typed into it. "
        "`yazses last` has the words."
    )
    PAGER = "A pager would take the letters for commands. Leave it, and run `yazses last --type`."
    NOT_PASTED = (
        "The window did not paste. Click in its text field and run `yazses last --type`. If it has "
        "no Shift+Insert, set `applications.*.delivery` to keys."
    )
    TYPING_FAILED = "Typing failed. `yazses last` has the words, and `yazses logs` the cause."
    NO_SUCH_DICTATION = "There is no such dictation. `yazses history` lists those that are kept."

    # History
    HISTORY_FAILED = (
        "The stored history cannot be read or written. Free some disk space, or if it is damaged, "
        "run `yazses history --clear`."
    )
    CLEARS_ALL = "`--clear` forgets every dictation, not only those found. Leave out `--search`."
    NOTHING_TO_RETRY = "No failed dictation is kept. The latest five are, until the daemon stops."
    RETRY_FAILED = "It failed again. `yazses logs` has the cause, and another model may do better."

    # Commands and words
    CANNOT_ERASE = "Nothing was erased: YazSes cannot be sure that its text is before the cursor."
    NO_LINE_BREAK = "A line break might submit here, so you got a space."
    HEARD_ALIKE = "Both words were heard alike, so nothing changed. Spell out the new one."
    NOT_REWRITTEN = "`text.rewrite_command` failed or was too slow, so the text is as you said it."
    ENTER_HELD = 'That line looks destructive, so Enter is held. Say "confirm" or "cancel".'
    NOT_LISTENING = 'Continuous dictation is not on. To type those words, say "literal" first.'
    NOT_A_COMMAND = "That was no command, so nothing was typed. `yazses commands` lists them."
    BAD_WORDS_FILE = "A grammar or the vocabulary was not read in full. `yazses commands` says why."
    SEND_TO_IS_OFF = "Send-to is off. Turn it on with `yazses config set sendto.enabled true`."
    TOO_LONG_TO_SEND = "Too long to send: the limit is 14,000 characters, and 32,000 once encoded."
    CANNOT_OPEN = "The link did not open. Install xdg-utils on Linux, and the agent's application."
    BAD_TERM = 'Give a term, or a replacement such as "cube control -> kubectl".'
    NO_SUCH_TERM = "Not in the vocabulary. `yazses vocab list` shows what is."
    NO_SUCH_FOLDER = "That is not a folder. Check the path."

    @property
    def code(self) -> str:
        return self.name.lower()

    @classmethod
    def named(cls, code: str) -> "Fault":
        """A code from a later version counts as an internal failure."""
        return cls.__members__.get(code.upper(), cls.INTERNAL)


class YazsesError(Exception):
    """A failure that the user can act on."""

    def __init__(
        self, fault: Fault, detail: str = "", retry_after_s: int | None = None, *, line: int = 0
    ) -> None:
        super().__init__(fault, detail)
        self.fault = fault
        self.detail = detail
        self.retry_after_s = retry_after_s
        self.line = line
        """Which line of a file is wrong, if that is the cause."""

    @property
    def code(self) -> str:
        """The fault's stable name, such as `not_running`."""
        return self.fault.code

    @property
    def fixed_text(self) -> str:
        """All of the error that may leave this process."""
        retry = f" Or retry in {self.retry_after_s} seconds." if self.retry_after_s else ""
        return self.fault.value + retry

    def __str__(self) -> str:
        return f"{self.detail} {self.fixed_text}".lstrip()


def is_disk_full(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def ungrouped(error: BaseException) -> BaseException:
    """The first failure inside however many task groups wrapped it."""
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    return error
