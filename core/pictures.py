"""The small charts on cards, as PNG bytes. Any thread may call these; the first call loads matplotlib."""

import io
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import cycle
from typing import Any

import numpy as np
from anyascii import anyascii

MOST_ROWS = 8
MOST_WORDS = 40

# Discord's own dark panel, which also reads well on its light theme.
_PAPER, _INK, _FAINT, _GOLD, _BLUE = "#2b2d31", "#f2f3f5", "#4e5058", "#f0b232", "#7fb2ff"
_WIDTH_INCHES, _ROW_INCHES = 5, 0.3  # Discord shows a picture about 400 pixels wide
_CLOUD_ROWS = 5
_drawing = threading.Lock()  # matplotlib is not thread-safe


def taste_picture(cuisines: Sequence[tuple[str, float, int]], words: Mapping[str, float]) -> bytes:
    """The most rated of a member's cuisines (name, mean stars, ratings), above their words by weight."""
    rows = sorted(sorted(cuisines, key=lambda row: -row[2])[:MOST_ROWS], key=lambda row: -row[1])
    with _drawing:
        figure = _figure(max(len(rows), 1) + _CLOUD_ROWS * bool(words))
        axes = figure.subplots()
        if words:
            share = _CLOUD_ROWS * _ROW_INCHES / figure.get_figheight()
            figure.get_layout_engine().set(rect=(0, share, 1, 1 - share))
            draw_words(
                figure.add_axes((0.03, 0.03, 0.94, share - 0.03)), words, [_INK, _GOLD, _BLUE], smallest=11
            )
        labels = [f"{mean:.1f} ★  ({count:,})" for _, mean, count in rows]
        _bars(axes, [name for name, _, _ in rows], [mean for _, mean, _ in rows], labels, longest=5)
        return _png(figure)


def match_picture(names: tuple[str, str], rows: Sequence[tuple[str, float, float]]) -> bytes:
    """Two friends' stars for the first rows, each a place or a cuisine with one's stars and the other's."""
    rows = rows[:MOST_ROWS]
    with _drawing:
        figure = _figure(len(rows) + 3)
        axes = figure.subplots()
        _label_rows(axes, [label for label, _, _ in rows])
        one, other = np.reshape([stars for _, *stars in rows], (-1, 2)).T
        at = np.arange(len(rows))
        axes.hlines(at, one, other, color=_FAINT, linewidth=4, zorder=1)
        dots = [  # a dot inside a ring, so that both show where the two agree
            axes.scatter(one, at, 70, color=_GOLD, zorder=3),
            axes.scatter(other, at, 210, facecolor=_PAPER, edgecolor=_BLUE, linewidth=2.5, zorder=2),
        ]
        axes.set_xlim(0.7, 5.3)
        axes.set_xticks(range(1, 6), [f"{stars} ★" for stars in range(1, 6)])
        axes.grid(axis="x", color=_FAINT, linewidth=0.5)
        axes.set_axisbelow(True)
        legend = figure.legend(dots, ["", ""], loc="outside upper center", ncols=2, frameon=False)
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(text=legible(name), parse_math=False, color=_INK, fontsize=12)
        return _png(figure)


def stars_picture(counts: Sequence[int]) -> bytes:
    """How many ratings of a place gave 1, 2, 3, 4 and 5 stars."""
    counts = counts[::-1]
    with _drawing:
        figure = _figure(len(counts))
        names = ["★" * stars for stars in range(5, 0, -1)]
        _bars(figure.subplots(), names, counts, [f"{count:,}" for count in counts], max(*counts, 1))
        return _png(figure)


def draw_words(axes: Any, words: Mapping[str, float], colours: Sequence[str], smallest: int = 7) -> None:
    """Fill matplotlib axes with a cloud of the heaviest words."""
    from PIL import ImageFont
    from wordcloud import WordCloud

    axes.set_axis_off()
    heaviest = nlargest(MOST_WORDS, words.items(), key=lambda item: item[1])
    weights = {legible(word): weight for word, weight in heaviest if weight > 0 and legible(word)}
    if not weights:
        return
    width, height = (axes.bbox.size * 72 / axes.figure.dpi).astype(int).tolist()  # in points, as fonts are
    cloud = WordCloud(
        _font().fname,
        width,
        height,
        margin=8,
        prefer_horizontal=1,
        min_font_size=smallest,
        max_font_size=height // 4,
        random_state=0,
    )
    axes.set(xlim=(0, width), ylim=(height, 0))
    layout = cloud.generate_from_frequencies(weights).layout_
    for ((word, _), size, (top, left), *_), colour in zip(layout, cycle(colours)):
        baseline = top - ImageFont.truetype(_font().fname, size).getbbox(word, anchor="ls")[1]
        axes.text(left, baseline, word, size=size, color=colour, parse_math=False, in_layout=False)


def legible(text: str, longest: int = 20) -> str:
    """One short line that the font can draw: a script that it lacks is spelled in Latin letters."""
    printable = filter(str.isprintable, " ".join(text.split()))
    letters = (char if _font().get_char_index(ord(char)) else anyascii(char) for char in printable)
    line = "".join(letters).strip()
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


@cache
def _font() -> Any:
    from matplotlib import font_manager, ft2font

    return ft2font.FT2Font(font_manager.findfont("DejaVu Sans"))


def _figure(rows: int) -> Any:
    from matplotlib.figure import Figure

    figure = Figure((_WIDTH_INCHES, 0.2 + _ROW_INCHES * rows), dpi=160, facecolor=_PAPER)
    figure.set_layout_engine("constrained", w_pad=0.15, h_pad=0.1)
    return figure


def _label_rows(axes: Any, labels: Sequence[str]) -> None:
    axes.set_facecolor(_PAPER)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, colors=_INK, labelsize=12, pad=8)
    axes.set_yticks(range(len(labels)), list(map(legible, labels)), parse_math=False)
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)


def _bars(
    axes: Any, names: Sequence[str], values: Sequence[float], labels: list[str], longest: float
) -> None:
    _label_rows(axes, names)
    track = axes.barh(range(len(names)), longest, 0.6, color=_FAINT)
    axes.barh(range(len(names)), values, 0.6, color=_GOLD)
    axes.bar_label(track, labels, padding=8, color=_INK, fontsize=12)
    axes.set(xlim=(0, longest), xticks=[])


def _png(figure: Any) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
