"""Two opinions on GPT-2's next word: has anybody written it there, and has the writer itself, lately?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Tokens = NDArray[np.int64]
Floats = NDArray[np.float64]

CONTEXT = 3  # tokens
_FILE = "phrases.npy"
_MIX = np.int64(0x2545F4914F6CDD1D)  # any large odd number
_SLOTS = 262_139  # a prime
_HALF_LIFE = 300  # reviews


@dataclass(frozen=True)
class Phrases:
    """The runs of two to four tokens in some texts.

    GPT-2 finds "tasted of silk" nearly as likely as "tasted of oil", but only one is in its training reviews.
    """

    keys: Tokens
    """Sorted."""

    @classmethod
    def of(cls, texts: Iterable[Sequence[int]]) -> "Phrases":
        tokens = np.fromiter((token for text in ([0] * CONTEXT, *texts) for token in text), np.int64)
        runs = np.lib.stride_tricks.sliding_window_view(tokens, CONTEXT + 1)
        return cls(np.unique(_keys(runs[:, :-1], runs[:, -1:])))

    @classmethod
    def load(cls, folder: Path) -> "Phrases":
        return cls(np.asarray(np.load(folder / _FILE, mmap_mode="r")))

    def save(self, folder: Path) -> None:
        np.save(folder / _FILE, self.keys)

    def familiarity(self, ends: Tokens, choices: Tokens) -> Floats:
        """Of each choice after a text's last `CONTEXT` tokens: from 0 for a new pair to 1 for a known run."""
        keys = _keys(ends, choices)
        found = self.keys[self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)] == keys
        return np.asarray(found.mean(0))


class RecentPairs:
    """Fading counts of the token pairs in the latest reviews, so that none becomes a catchphrase.

    Threads share it without a lock: a count that is lost costs nothing.
    """

    def __init__(self) -> None:
        self._counts = np.zeros(_SLOTS)

    def note(self, tokens: Sequence[int]) -> None:
        column = np.array(tokens, np.int64)[:, None]
        self._counts *= 0.5 ** (1 / _HALF_LIFE)
        self._counts[_keys(column[:-1], column[1:]) % _SLOTS] += 1

    def wear(self, ends: Tokens, choices: Tokens) -> Floats:
        """0 for a pair that has not come lately. It grows slowly, since "of the" cannot be helped."""
        return np.asarray(np.log1p(self._counts[_keys(ends[:, -1:], choices)[0] % _SLOTS]) ** 0.5)


def _keys(ends: Tokens, choices: Tokens) -> Tokens:
    """Lengths × texts × choices, the pairs first."""
    keys = [choices]
    for back in range(1, ends.shape[1] + 1):
        keys.append(keys[-1] * _MIX + ends[:, [-back]] + 1)
    return np.stack(keys[1:])
