"""What the daemon needs from whatever sees the hotkey, where that is not the keyboard itself."""

from typing import Protocol


class Watcher(Protocol):
    """Reports to an `OnInput` from the moment that it is made."""

    sees_keys: bool
    """Whether the user's other keys are reported too."""
    hotkey: str
    """This is the key to hold. A desktop may bind a different key from the setting, or none."""

    def key_held(self) -> bool: ...

    def caps_lock(self) -> bool: ...

    def maintain(self) -> None:
        """Called every few seconds. Raises once no key can be seen any more."""

    def close(self) -> None: ...


class UserKeys:
    """The state of the user's keyboard, as far as the present watcher can tell."""

    watcher: Watcher | None = None

    def held(self) -> bool:
        return (watcher := self.watcher) is not None and watcher.key_held()

    def caps_lock(self) -> bool:
        return (watcher := self.watcher) is not None and watcher.caps_lock()
