"""What is inside the overlay's window: the level, a badge, the text and a hint."""

import html
import re
from typing import Any

from yazses.desktop.linux.overlay.toolkit import Gtk, Pango, cairo
from yazses.desktop.linux.overlay.window import set_class
from yazses.desktop.overlay.look import BADGES, Look
from yazses.desktop.overlay.meter import BARS, Meter

KINDS = ("words", "waiting", *BADGES)
WIDEST_CHARACTERS = 56
MOST_LINES = 12


class Pill:
    def __init__(self) -> None:
        self._levels = Meter()
        self._bars = Gtk.DrawingArea(visible=True)
        self._bars.connect("draw", self._draw_bars)
        self._meter = Gtk.Box(name="meter", valign=Gtk.Align.CENTER)
        self._meter.pack_start(self._bars, True, True, 0)
        self._badge = Gtk.Label(name="badge", valign=Gtk.Align.CENTER)
        self._text, self._hint = _label("text"), _label("hint")
        lines = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, valign=Gtk.Align.CENTER, visible=True)
        self.widget = Gtk.Box(name="pill", visible=True)
        for box, children in (
            (lines, (self._text, self._hint)),
            (self.widget, (self._meter, self._badge, lines)),
        ):
            for child in children:
                box.add(child)

    def show(self, look: Look) -> None:
        for kind in KINDS:
            set_class(self.widget, kind, kind == look.kind)
        set_class(self.widget, "hands-free", look.is_hands_free)
        self._meter.set_visible(look.is_open)
        self._badge.set_visible(look.kind in BADGES)
        self._badge.set_text(BADGES.get(look.kind, ""))
        _fill(self._text, look.text, only_its_end=look.kind == "words")
        _fill(self._hint, look.hint, only_its_end=look.kind == "question")
        if look.kind in ("note", "fault"):  # These are our own words, with commands in backticks.
            for label in (self._text, self._hint):
                label.set_markup(re.sub("`(.+?)`", r"<tt>\1</tt>", html.escape(label.get_text())))

    def add_level(self, loudness: float) -> None:
        if self._levels.add(loudness):
            self._bars.queue_draw()

    def _draw_bars(self, area: Any, canvas: Any) -> None:
        width, height = area.get_allocated_width(), area.get_allocated_height()
        style, step = area.get_style_context(), width / len(BARS)
        canvas.set_source_rgba(*style.get_color(style.get_state()))
        canvas.set_line_width(thickness := step * 0.6)
        canvas.set_line_cap(cairo.LINE_CAP_ROUND)
        for index, share in enumerate(self._levels.heights()):
            length = (height - thickness) * share
            canvas.move_to(step * (index + 0.5), (height - length) / 2)
            canvas.rel_line_to(0, length)
        canvas.stroke()


def _label(name: str) -> Any:
    label = Gtk.Label(name=name, xalign=0, max_width_chars=WIDEST_CHARACTERS)
    label.set_line_wrap_mode(Pango.WrapMode.WORD_CHAR)
    return label


def _fill(label: Any, text: str, *, only_its_end: bool) -> None:
    """The text is untrusted, so it is never read as markup."""
    label.set_visible(bool(text))
    label.set_line_wrap(not only_its_end)
    label.set_lines(-1 if only_its_end else MOST_LINES)
    label.set_ellipsize(Pango.EllipsizeMode.START if only_its_end else Pango.EllipsizeMode.END)
    label.set_text(text)
