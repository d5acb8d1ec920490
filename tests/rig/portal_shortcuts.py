"""The desktop's half of the stand-in's GlobalShortcuts portal."""

import re

APPLICATION_ID = re.compile(r"[A-Za-z_-][\w-]*(\.[A-Za-z_-][\w-]*)+", re.ASCII)
TRIGGER = re.compile(r"F\d+|Menu|Pause|Scroll_Lock|Insert")
"""The keysyms that are hotkeys of ours. A modifier alone is no shortcut."""
GRANTED, CANCELLED, FAILED = 0, 1, 2


class Shortcuts:
    def __init__(self, release):
        self._release, self._is_gnome = release, release.desktop == "GNOME"
        self.keys = {}
        """By shortcut, as the desktop remembers them. A declined one may have an empty key."""
        self.active = False
        self.settings_opened = 0

    def create(self, options):
        self.active = self._release.restores
        if not self._release.binds:  # From 1.18, the front end drops options that it does not know.
            wanted = options.get("shortcuts", []) if self._release.front_end < (1, 18) else []
            self.keys = _proposed(wanted)

    def listed(self):
        """GNOME lists only what this session has bound, and leaves out what has no key."""
        keys = self.keys
        if self._is_gnome:
            keys = {name: f"Press {key}" for name, key in keys.items() if key and self.active}
        return [(name, {"trigger_description": ("s", key)}) for name, key in keys.items()]

    def results(self):
        return {"shortcuts": ("a(sa{sv})", self.listed())}

    def asks(self, application, wanted):
        has_dialog = self._accepts(application) and not self._release.opens_settings
        return has_dialog and bool(dict(wanted).keys() - self.keys.keys())

    def bind(self, application, wanted, allowed):
        if not self._accepts(application):
            return FAILED, {}
        self.settings_opened += self._release.opens_settings
        if not allowed:
            if self._release.keeps_declined:
                self.keys, self.active = dict.fromkeys(dict(wanted), "") | self.keys, True
            return FAILED if self._is_gnome else CANCELLED, {}
        if self._release.binds:
            self.keys = {name: self.keys.get(name, key) for name, key in _proposed(wanted).items()}
        self.active = True
        results = self.results() if self._release.names_what_it_bound else {}
        return self._release.bound_answer, results

    def _accepts(self, application):
        return not self._is_gnome or APPLICATION_ID.fullmatch(application)


def _proposed(wanted):
    triggers = {name: its["preferred_trigger"][1] for name, its in wanted if its["description"][1]}
    return {name: key if TRIGGER.fullmatch(key) else "" for name, key in triggers.items()}
