"""The prompt that asks GPT-2 for a review. Tuned models have learned it, so it must not change."""

from dataclasses import dataclass

import msgspec

_VERDICTS = {1: "terrible", 2: "disappointing", 3: "just okay", 4: "good", 5: "outstanding"}
_FULL, _LONG = 30, 48  # words


@dataclass(frozen=True)
class Prompt:
    name: str
    cuisine: str | None
    stars: int
    liked: tuple[str, ...]
    """Dishes and aspects."""
    disliked: tuple[str, ...]
    words: int

    @property
    def text(self) -> str:
        """The review follows after a space."""
        length = "Short" if self.words < _FULL else "Full" if self.words < _LONG else "Long"
        lines = [
            f"Restaurant: {self.name}" + (f" ({self.cuisine})" if self.cuisine else ""),
            *([f"Liked: {', '.join(self.liked)}"] if self.liked else []),
            *([f"Disliked: {', '.join(self.disliked)}"] if self.disliked else []),
            f"{length} {self.stars}-star review, {_VERDICTS[self.stars]}:",
        ]
        return "\n".join(lines)


class Example(msgspec.Struct, frozen=True, rename={"prompt": "brief"}):
    """A review to learn from or test on, and what asks for it. An unfinished tuning stores these."""

    prompt: Prompt
    text: str


def whole_stars(stars: float) -> int:
    """Halves go away from 3, so that 3.5 reads as liked and 2.5 as not."""
    away = min(2, int(abs(stars - 3) + 0.5))
    return 3 + away if stars > 3 else 3 - away


def half_stars(stars: float) -> float:
    """Round to the stars that a review states."""
    return round(stars * 2) / 2
