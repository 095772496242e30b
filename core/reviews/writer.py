"""Write a review a sentence at a time: GPT-2 offers several, and the editor keeps the best."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.diner import Diner
from core.places.place import Diet, Place
from core.reviews.brief import Brief, known_dishes, plan, whole_stars
from core.reviews.checks import Rules, presentable
from core.reviews.editor import Editor, Sentence
from core.reviews.engine import Engine
from core.reviews.quotes import Quotes
from core.reviews.sampling import Sampler, Vocabulary
from core.reviews.tone import ToneProbe
from core.text.menus import Menus

LABEL = "[AI-written, not a real review]"
RIVALS = 8  # sentences drawn at once

_SPARE_ROUNDS = 4  # that may come to nothing
_LAST_RESORT = {
    1: "I did not like the {} at all.",
    2: "I was let down by the {}.",
    3: "I found the {} okay, but nothing special.",
    4: "I enjoyed the {}.",
    5: "I loved the {}.",
}


@dataclass(frozen=True)
class ReviewRequest:
    place: Place
    stars: float
    diner: Diner = Diner()  # noqa: RUF009 (frozen)
    diets: frozenset[Diet] = frozenset()
    prefix: str = ""
    """The review's opening words."""
    seed: int | None = None
    """The same seed gives the same review. None gives a new one each time."""


class Writer:
    """Immutable and blocking, so any number of threads may share one."""

    def __init__(self, folder: Path) -> None:
        self._engine = Engine(folder)
        self._vocabulary = Vocabulary(self._engine)
        self._probe = ToneProbe.load(folder)
        self._quotes = Quotes.load(folder)

    def write(self, request: ReviewRequest, menus: Menus) -> str:
        """The review, followed by `LABEL`. Raises `DinecastError` if the opening words break a rule."""
        rng = random.Random(request.seed)
        menu, habits = menus.of(request.place), menus.habits(request.diner)
        place = presentable(request.place)
        rules = Rules(place, request.diets, self._quotes)
        opening = rules.admit_opening(request.prefix)
        brief = plan(place, whole_stars(request.stars), menu, habits, request.diets, rng, opening)
        editor = Editor(place, brief, [dish.name for dish in known_dishes(menu)], rules, opening)
        noise = np.random.default_rng(rng.getrandbits(64))
        self._compose(
            brief, Sampler(self._engine, self._vocabulary, brief.prompt, opening, noise), editor, rng
        )
        return f"{_finished(editor, brief)} {LABEL}"

    def _compose(self, brief: Brief, sampler: Sampler, editor: Editor, rng: random.Random) -> None:
        spare = _SPARE_ROUNDS
        while spare:
            share = len(editor.text.split()) / brief.words
            if editor.has_said_enough and (
                share >= 1 or (share >= 0.6 and rng.random() < sampler.would_stop)
            ):
                return
            if share >= 1.4 and editor.names_a_dish and editor.kept:
                return
            overdue = len(editor.kept) >= 2 and not editor.names_a_dish
            best, best_worth = None, -np.inf
            for draft in sampler.draft(RIVALS, f" The {brief.dishes[0]}" if overdue else ""):
                tone = self._probe.read(np.array(draft.states))
                sentence = Sentence(
                    self._engine.decode(draft.tokens), tone, float(np.mean(draft.log_chances))
                )
                worth = editor.worth(sentence)
                if worth is not None and worth > best_worth:
                    best, best_worth = (draft, sentence), worth
            if best:
                sampler.keep(best[0])
                editor.kept.append(best[1])
            elif editor.has_said_enough and share >= 0.6:
                return
            else:
                spare -= 1


def _finished(editor: Editor, brief: Brief) -> str:
    """Where GPT-2 offered nothing that could stand, one plain sentence keeps the review whole and true."""
    text = editor.text
    if editor.kept and editor.names_a_dish:
        return text
    if text and not text.endswith((".", "!", "?")):
        text = text.rstrip(",;: -") + "..."
    return f"{text} {_LAST_RESORT[brief.stars].format(brief.dishes[0])}".strip()
