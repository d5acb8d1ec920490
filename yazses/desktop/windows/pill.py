"""Draw what is inside the overlay's window: the level, a badge, the text and a hint."""

import tkinter
from tkinter.font import Font
from typing import NamedTuple

from yazses.desktop.overlay.look import BADGES, Look
from yazses.desktop.overlay.meter import BARS, Meter

CLEAR = "#7f8081"
"""Windows shows what is behind the window wherever it has this colour."""
RED = "#e5384a"
BADGE_COLOURS = {"question": "#2f6fed", "held": "#c96a00", "note": "#6b7080", "fault": "#d92d3f"}
TEXT_PX, WIDEST_EM = 15, 30


class Colours(NamedTuple):
    ground: str
    border: str
    text: str
    hint: str


LIGHT = Colours("#fcfcfd", "#c4c5c9", "#1b1c20", "#5c606b")
DARK = Colours("#202126", "#4d4d51", "#f4f4f6", "#abafba")


class Pill:
    def __init__(self, root: tkinter.Tk) -> None:
        self._canvas = tkinter.Canvas(root, background=CLEAR, highlightthickness=0)
        self._canvas.pack(fill="both", expand=True)
        self._fonts = {name: Font(root, family="Segoe UI") for name in ("text", "hint", "badge")}
        self._levels = Meter()
        self._em = self._middle = 0.0
        self._has_meter = False

    def draw(self, look: Look, scale: float, *, is_dark: bool) -> tuple[int, int]:
        """Return the size that it needs. All lengths are in the text's height."""
        canvas, colours, em = self._canvas, DARK if is_dark else LIGHT, TEXT_PX * scale
        canvas.delete("all")
        for name, font in self._fonts.items():
            size = round(em * (0.85 if name == "hint" else 1))
            font.configure(size=-size, weight="bold" if name == "badge" else "normal")
        badge_at = em * (1.85 + 3.15 * look.is_open)
        left = badge_at + em * (1.6 if look.kind in BADGES else -0.85)

        colour = colours.hint if look.kind == "waiting" else colours.text
        self._em, bottom = em, 0.75 * em
        for name, fill, text, only_its_end in (
            ("text", colour, look.text, look.kind == "words"),
            ("hint", colours.hint, look.hint, look.kind == "question"),
        ):
            if text := text.replace("`", "") if look.kind in ("note", "fault") else text:
                font = self._fonts[name]
                shown = self._end_of(text, font) if only_its_end else text
                line = canvas.create_text(
                    left,
                    bottom,
                    text=shown,
                    font=font,
                    fill=fill,
                    anchor="nw",
                    width=WIDEST_EM * em,
                )
                bottom = canvas.bbox(line)[3]
        width, height = round(canvas.bbox("all")[2] + 1.3 * em), round(bottom + 0.75 * em)

        self._middle, self._has_meter = height / 2, look.is_open
        if look.kind in BADGES:
            self._draw_badge(look.kind, badge_at)
        border = (RED, 2 * scale) if look.is_hands_free else (colours.border, scale)
        self._draw_rounded(width, height, border[1], colours.ground)
        self._draw_rounded(width, height, 0, border[0])
        self._draw_bars()
        return width, height

    def add_level(self, loudness: float) -> None:
        if self._levels.add(loudness):
            self._draw_bars()

    def _end_of(self, text: str, font: Font) -> str:
        shown = text
        while font.measure(shown) > (WIDEST_EM - 1) * self._em:
            text = text[4:]
            shown = f"…{text}"
        return shown

    def _draw_badge(self, kind: str, x: float) -> None:
        radius, y = 0.85 * self._em, self._middle
        corners = x - radius, y - radius, x + radius, y + radius
        self._canvas.create_oval(corners, fill=BADGE_COLOURS[kind], width=0)
        self._canvas.create_text(x, y, text=BADGES[kind], font=self._fonts["badge"], fill="white")

    def _draw_rounded(self, width: int, height: int, inset: float, colour: str) -> None:
        """A thick outline with round joins makes the corners. It goes under all that is there."""
        edge = min(1.5 * self._em, height / 2)
        corners = edge, edge, width - edge, edge, width - edge, height - edge, edge, height - edge
        shape = self._canvas.create_polygon(
            corners, fill=colour, outline=colour, width=2 * (edge - inset) - 1, joinstyle="round"
        )
        self._canvas.tag_lower(shape)

    def _draw_bars(self) -> None:
        self._canvas.delete("bar")
        step, y = 2.4 * self._em / len(BARS), self._middle
        for index, share in enumerate(self._levels.heights() if self._has_meter else ()):
            reach = 0.65 * self._em * share + 0.5
            x = self._em + step * (index + 0.5)
            self._canvas.create_line(
                x, y - reach, x, y + reach, fill=RED, width=0.6 * step, capstyle="round", tags="bar"
            )
