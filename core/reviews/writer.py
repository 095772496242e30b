"""Write a review a sentence at a time: GPT-2 offers several, and the editor keeps the best."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.diner import Diner
from core.places.place import Diet, Place
from core.reviews.brief import Brief, plan, served_dishes, whole_stars
from core.reviews.checks import UNNAMED, Rules, presentable
from core.reviews.editor import Editor, Sentence
from core.reviews.engine import Engine
from core.reviews.leads import dish_leads, place_leads
from core.reviews.phrases import Phrases
from core.reviews.quotes import Quotes
from core.reviews.sampling import Draft, Sampler, Vocabulary
from core.reviews.tone import ToneProbe
from core.text.menus import Menus

LABEL = "[AI-written, not a real review]"
RIVALS = 12  # sentences drawn at once

_NAMING = 0.6  # of reviews open with the place's name
_MOST_SENTENCES = 9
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
    """With seeds, the same requests in the same order give the same reviews."""


class Writer:
    """It blocks, and any number of threads may share one."""

    def __init__(self, folder: Path) -> None:
        self._engine = Engine(folder)
        self._vocabulary = Vocabulary(self._engine, Phrases.load(folder))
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
        editor = Editor(place, brief, [dish.name for dish in served_dishes(menu)], rules, opening)
        noise = np.random.default_rng(rng.getrandbits(64))
        sampler = Sampler(self._vocabulary, brief, opening, noise)
        self._compose(brief, sampler, editor, rng)
        sampler.close()
        return f"{_finished(editor, brief)} {LABEL}"

    def _compose(self, brief: Brief, sampler: Sampler, editor: Editor, rng: random.Random) -> None:
        spare = _SPARE_ROUNDS
        while spare and len(editor.kept) < _MOST_SENTENCES:
            share = len(editor.text.split()) / brief.words
            winding_up = share >= 1 or (share >= 0.5 and sampler.would_stop > 0.4)
            overlong = share >= 1.3 and editor.kept and editor.names_a_dish
            if overlong or (winding_up and editor.has_said_enough):
                return
            drafts = sampler.draft(_leads(brief, editor, rng))
            sentences = [self._sentence(draft) for draft in drafts]
            if (best := editor.choose(sentences)) is not None:
                sampler.keep(drafts[best])
                editor.kept.append(sentences[best])
            elif share >= 0.6 and editor.has_said_enough:
                return
            else:
                spare -= 1

    def _sentence(self, draft: Draft) -> Sentence:
        tone = self._probe.read(np.array(draft.states))
        return Sentence(self._engine.decode(draft.tokens), tone, *np.mean(draft.marks, axis=0).tolist())


def _leads(brief: Brief, editor: Editor, rng: random.Random) -> list[str]:
    """Most reviews open with the place, then go through the dishes. After that GPT-2 has a free hand."""
    leads: list[str] = []
    if not editor.text and brief.name != UNNAMED and rng.random() < _NAMING:
        leads = place_leads(brief.name, RIVALS, rng)
    elif editor.unnamed_dishes and not editor.continues:
        leads = dish_leads(editor.unnamed_dishes[0], RIVALS - (3 if editor.names_a_dish else 0), rng)
    return leads + [""] * (RIVALS - len(leads))


def _finished(editor: Editor, brief: Brief) -> str:
    """Where GPT-2 offered nothing that could stand, one plain sentence keeps the review whole and true."""
    text = editor.text
    if editor.kept and editor.names_a_dish:
        return text
    if text and not text.endswith((".", "!", "?")):
        text = text.rstrip(",;: -") + "..."
    return f"{text} {_LAST_RESORT[brief.stars].format(brief.dishes[0])}".strip()
