"""What an import kept, what it skipped, and why."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class ImportReport:
    """Filled in as the import goes. Its `str` is what the operator reads."""

    source: str
    places: int = 0
    new_places: int = 0
    dropped_places: int = 0
    ratings: int = 0
    diners: int = 0
    friendships: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """How many, by what and why: "reviews: not of a kept restaurant"."""
    examples: dict[str, str] = field(default_factory=dict)
    """The first case of a reason, where a person can look it up."""
    notes: list[str] = field(default_factory=list)

    def skip(self, reason: str, count: int = 1, example: str | None = None) -> None:
        if count:
            self.skipped[reason] += count
            if example:
                self.examples.setdefault(reason, example)

    def __str__(self) -> str:
        lines = [f'Imported as "{self.source}":', _tally(self.places, f"places ({self.new_places:,} new)")]
        if self.ratings:
            lines.append(_tally(self.ratings, f"ratings by {self.diners:,} diners"))
        if self.friendships:
            lines.append(_tally(self.friendships, "friendships"))
        if self.skipped:
            lines.append("Skipped:")
        for reason, count in self.skipped.items():
            first = f" (first: {self.examples[reason]})" if reason in self.examples else ""
            lines.append(_tally(count, reason + first))
        if self.dropped_places:
            lines.append(
                f"Places of the last import that are not in this one: {self.dropped_places:,}. They keep "
                "their members' ratings, and are no longer suggested unless another source lists them."
            )
        return "\n".join(lines + self.notes)


def _tally(count: int, what: str) -> str:
    return f"{count:>11,} {what}"
