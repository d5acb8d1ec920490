"""The few calls into libxkbcommon, the library with which every desktop reads a keymap."""

import ctypes
import functools
from collections.abc import Iterable
from ctypes import c_char_p, c_int, c_uint32, c_void_p
from typing import Any

from yazses.faults import Fault, YazsesError

KERNEL_TO_XKB = 8
TEXT_FORMAT = 1
DOWN = 1

_SIGNATURES: dict[str, tuple[Any, ...]] = {  # The result, then the arguments
    "context_new": (c_void_p, c_int),
    "keymap_new_from_string": (c_void_p, c_void_p, c_char_p, c_int, c_int),
    "keymap_new_from_names": (c_void_p, c_void_p, c_void_p, c_int),
    "keymap_num_layouts": (c_uint32, c_void_p),
    "keymap_unref": (None, c_void_p),
    "state_new": (c_void_p, c_void_p),
    "state_update_mask": (c_int, c_void_p, *[c_uint32] * 6),
    "state_update_key": (c_int, c_void_p, c_uint32, c_int),
    "state_key_get_one_sym": (c_uint32, c_void_p, c_uint32),
    "state_unref": (None, c_void_p),
    "keysym_to_utf32": (c_uint32, c_uint32),
}


@functools.cache
def _load() -> tuple[ctypes.CDLL, int]:
    try:
        library = ctypes.CDLL("libxkbcommon.so.0")
    except OSError as error:
        raise YazsesError(Fault.NO_TYPING_BACKEND, "libxkbcommon is missing.") from error
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"xkb_{name}")
        function.restype, function.argtypes = result, arguments
    return library, library.xkb_context_new(0)


def character_of(keysym: int) -> str:
    return chr(_load()[0].xkb_keysym_to_utf32(keysym))


class Keymap:
    def __init__(self, source: bytes | str) -> None:
        """From a keymap's text, or from a layout's name such as `de` or `us(dvorak)`."""
        self._xkb, context = _load()
        if isinstance(source, bytes):
            self._keymap = self._xkb.xkb_keymap_new_from_string(context, source, TEXT_FORMAT, 0)
        else:
            rules_to_options = (c_char_p * 5)(None, None, source.encode(), None, None)
            self._keymap = self._xkb.xkb_keymap_new_from_names(context, rules_to_options, 0)
        if not self._keymap:
            raise YazsesError(Fault.NO_TYPING_BACKEND, "XKB does not know the keyboard layout.")
        self.layouts: int = self._xkb.xkb_keymap_num_layouts(self._keymap)

    def keysyms(
        self, codes: Iterable[int], layout: int, held: Iterable[int], caps_lock: bool
    ) -> dict[int, int]:
        """What each of the kernel's key codes gives while the keys `held` are down."""
        state = self._xkb.xkb_state_new(self._keymap)
        self._xkb.xkb_state_update_mask(state, 0, 0, caps_lock << 1, 0, 0, layout)
        for code in held:
            self._xkb.xkb_state_update_key(state, code + KERNEL_TO_XKB, DOWN)
        keysym = self._xkb.xkb_state_key_get_one_sym
        found = {code: keysym(state, code + KERNEL_TO_XKB) for code in codes}
        self._xkb.xkb_state_unref(state)
        return found

    def close(self) -> None:
        self._xkb.xkb_keymap_unref(self._keymap)
