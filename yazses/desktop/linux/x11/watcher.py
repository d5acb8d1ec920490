"""The X11 hotkey alone, for when the words go elsewhere, as to a tmux pane."""

from yazses.config.schema import Hotkey
from yazses.desktop.keyboard import OnInput, hotkeys
from yazses.desktop.linux.x11.keyboard import X11Keyboard


class X11Watcher(X11Keyboard):
    def __init__(self, settings: Hotkey, on_input: OnInput) -> None:
        super().__init__(hotkeys(settings), on_input)
        self.hotkey: str = settings.key

    def key_held(self) -> bool:
        return False  # tmux takes no notice of modifiers, and X11Keyboard looks for itself.

    def caps_lock(self) -> bool:
        return False
