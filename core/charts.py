"""The small charts on cards, as PNG bytes. Any thread may call these.

Pillow draws them, since matplotlib would hold the interpreter several times as long, and so the whole bot.
"""

import io
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import cycle
from pathlib import Path

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

MOST_ROWS = 8
MOST_WORDS = 40

# Discord's own dark panel, which also reads well on its light theme.
PAPER, INK, _FAINT, GOLD, BLUE = "#2b2d31", "#f2f3f5", "#4e5058", "#f0b232", "#7fb2ff"
# In pixels. A phone shows a picture at under half this width.
_WIDTH, _ROW, _MARGIN, _GAP, _LETTERS = 600, 48, 24, 18, 26
_CLOUD_ROWS, _CLOUD_SCALE = 5, 2


def taste_picture(cuisines: Sequence[tuple[str, float, int]], words: Mapping[str, float]) -> bytes:
    """A member's cuisines (name, mean stars, ratings), above their words by weight."""
    rows = taste_rows(cuisines)
    sheet = _Canvas(len(rows) + _CLOUD_ROWS * bool(words))
    sheet.bars([(name, mean / 5, f"{mean:.1f} ★  ({count:,})") for name, mean, count in rows])
    room = (_WIDTH - 2 * _MARGIN) // _CLOUD_SCALE, _CLOUD_ROWS * _ROW // _CLOUD_SCALE
    for (word, size, x, y), colour in zip(cloud(words, *room, smallest=12), cycle((INK, GOLD, BLUE))):
        spot = _MARGIN + _CLOUD_SCALE * x, _MARGIN + len(rows) * _ROW + _CLOUD_SCALE * y
        sheet.pen.text(spot, word, colour, font(_CLOUD_SCALE * size), "ls")
    return sheet.png()


def taste_rows(cuisines: Sequence[tuple[str, float, int]]) -> list[tuple[str, float, int]]:
    """Best first: the best cuisine, the worst, and the most rated of the rest."""
    ranked = sorted(cuisines, key=lambda row: (-row[1], -row[2]))
    kept = {*ranked[:1], *ranked[-1:], *nlargest(MOST_ROWS - 2, ranked[1:-1], key=lambda row: row[2])}
    return [row for row in ranked if row in kept]


def match_picture(names: tuple[str, str], rows: Sequence[tuple[str, float, float]]) -> bytes:
    """Two friends' stars for the first rows, each a place or a cuisine with one's stars and the other's."""
    rows = rows[:MOST_ROWS]
    sheet, foot = _Canvas(len(rows) + 2), len(rows) + 1
    left = sheet.label_rows(["", *(label for label, _, _ in rows)]) + _GAP

    def across(stars: float) -> float:
        return left + (stars - 1) / 4 * (_WIDTH - 2 * _MARGIN - left)

    for stars in range(1, 6):
        sheet.pen.line([(across(stars), _down(0.5)), (across(stars), _down(foot - 0.5))], _FAINT, 2)
        sheet.write(f"{stars} ★", across(stars), foot, "m")
    for row, (_, one, other) in enumerate(rows, 1):
        sheet.pen.line([(across(one), _down(row)), (across(other), _down(row))], _FAINT, 9)
        sheet.ring(across(other), row)  # around the dot, so that both show where the two agree
        sheet.dot(across(one), row)
    for mark, x, name in zip((sheet.dot, sheet.ring), (2 * _MARGIN, _WIDTH / 2), names, strict=True):
        mark(x, 0)
        sheet.write(legible(name), x + _MARGIN + 4, 0, "l")
    return sheet.png()


def stars_picture(counts: Sequence[int]) -> bytes:
    """How many ratings of a place gave 1, 2, 3, 4 and 5 stars."""
    sheet = _Canvas(len(counts))
    rows = [("★" * stars, count / max(*counts, 1), f"{count:,}") for stars, count in enumerate(counts, 1)]
    sheet.bars(rows[::-1])
    return sheet.png()


def cloud(
    words: Mapping[str, float], width: int, height: int, smallest: int
) -> list[tuple[str, int, int, float]]:
    """Lay out the heaviest words. Each comes with its size, its left edge and its baseline."""
    from wordcloud import WordCloud  # it loads matplotlib

    heaviest = nlargest(MOST_WORDS, words.items(), key=lambda item: item[1])
    weights = {legible(word): weight for word, weight in heaviest if weight > 0 and legible(word)}
    if not weights:
        return []
    packer = WordCloud(
        str(_font_file()),
        width,
        height,
        margin=8,
        prefer_horizontal=1,
        min_font_size=smallest,
        max_font_size=height // 4,
        font_step=2,
        random_state=0,
        color_func=lambda *_, **__: INK,
    )
    return [
        (word, size, left, top - font(size).getbbox(word, anchor="ls")[1])
        for (word, _), size, (top, left), *_ in packer.generate_from_frequencies(weights).layout_
    ]


def legible(text: str, longest: int = 20) -> str:
    """One short line that the font can draw: a script that it lacks is spelled in Latin letters."""
    printable = filter(str.isprintable, " ".join(text.split()))
    line = "".join(char if _can_draw(char) else anyascii(char) for char in printable).strip()
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


class _Canvas:
    """A picture that is ruled into rows."""

    def __init__(self, rows: int) -> None:
        self._image = Image.new("RGB", (_WIDTH, 2 * _MARGIN + rows * _ROW), PAPER)
        self.pen = ImageDraw.Draw(self._image)

    def write(self, text: str, x: float, row: int, side: str) -> None:
        """`x` is the text's left, middle or right, as `side` is "l", "m" or "r"."""
        self.pen.text((x, _down(row)), text, INK, font(_LETTERS), f"{side}m")

    def label_rows(self, labels: Sequence[str]) -> float:
        """Gives back where the rows can begin."""
        labels = [legible(label, 16) for label in labels]
        edge = _MARGIN + min(_widest(labels), _WIDTH / 2)
        for row, label in enumerate(labels):
            self.write(label, edge, row, "r")
        return edge + _GAP

    def bars(self, rows: Sequence[tuple[str, float, str]]) -> None:
        """Each row has a label, the share of its bar that is filled, and a figure."""
        left = self.label_rows([label for label, _, _ in rows])
        right = _WIDTH - _MARGIN - _widest([figure for _, _, figure in rows]) - _GAP
        for row, (_, share, figure) in enumerate(rows):
            top, bottom = _down(row - 0.3), _down(row + 0.3)
            self.pen.rectangle((left, top, right, bottom), _FAINT)
            if share:
                self.pen.rectangle((left, top, left + share * (right - left), bottom), GOLD)
            self.write(figure, right + _GAP, row, "l")

    def dot(self, x: float, row: int) -> None:
        self.pen.circle((x, _down(row)), 9, GOLD)

    def ring(self, x: float, row: int) -> None:
        self.pen.circle((x, _down(row)), 18, PAPER, BLUE, 5)

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.save(file, "PNG", compress_level=1)
        return file.getvalue()


def _can_draw(char: str) -> bool:
    """Without Raqm, which needs a system library, Arabic and Hebrew would be unjoined and backwards."""
    runs_left = unicodedata.bidirectional(char) in ("R", "AL")
    return ord(char) in _glyphs() and not (
        runs_left and font(_LETTERS).layout_engine != ImageFont.Layout.RAQM
    )


def _down(row: float) -> float:
    """To the middle of a row."""
    return _MARGIN + (row + 0.5) * _ROW


def _widest(texts: Sequence[str]) -> float:
    return max(map(font(_LETTERS).getlength, texts), default=0)


@cache
def _font_file() -> Path:
    import matplotlib

    return Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_font_file(), size)


@cache
def _glyphs() -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    return frozenset(FT2Font(str(_font_file())).get_charmap())
