"""What to make of the words that no list holds: a slip, a name, a word of the reviews, or a guess."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice, takewhile, zip_longest

from core.food.dishes import foods
from core.language.phrases import FOODS, Phrase, last_kind, naming
from core.language.spelling import corrected
from core.places.server_catalog import ServerCatalog
from core.places.spelling import fold
from core.text.guesser import Guesser
from core.text.listing_index import ListingIndex
from core.text.meanings import Kind, Meaning, key_of
from core.text.model import TextModel
from core.text.words import words_of

# The least score at which a guess is taken. A wrong diet or price costs more than a wrong taste.
_SURE = {
    Kind.FOOD: 0.17,
    Kind.TASTE: 0.17,
    Kind.MOOD: 0.24,
    Kind.PRICE: 0.24,
    Kind.FEATURE: 0.28,
    Kind.DIET: 0.35,
}
_SURE_ASIDE = _SURE | {Kind.FOOD: 0.45, Kind.TASTE: 0.33}
_SURE_FOREIGN = 0.25  # for a food that the encoder knows only in pieces. Below it, most guesses are wrong
_HOME = re.compile(
    r"((my|our) (place|home|house|flat|apartment)|home|me|us|here|where (i|we) (live|am|are))\b"
)
_LOOSE = frozenset({Kind.UNKNOWN, Kind.OTHER, Kind.FILLER})
_LATIN = re.compile("[A-Za-z]")  # the encoder knows English, and in other scripts sees only the script
_SHORTEST = 4  # letters in what is guessed at
_CLOSE = 0.65  # of the best cuisine's score, for another to be tried as well
_MOST_CUISINES = 3
_MOST_GUESSES = 8  # for one request


@dataclass(frozen=True)
class Vocabulary:
    """All that words are looked up in, beside the fixed lists."""

    catalog: ServerCatalog
    reviews: TextModel | None = None
    get_guesser: Callable[[], Guesser | None] = lambda: None
    """It may wait for the encoder, so only a request with an unknown word calls it."""

    @cached_property
    def guesser(self) -> Guesser | None:
        return self.get_guesser()

    def corrections(self, phrases: Sequence[Phrase]) -> dict[str, str]:
        """The listed word that each misspelt one stands for."""
        unknown = (phrase.typed for phrase in phrases if phrase.kind is Kind.UNKNOWN)
        return {typed: meant for typed in islice(unknown, _MOST_GUESSES) if (meant := self._corrected(typed))}

    def resolve(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        """Each run of unknown words gets a meaning, or becomes one phrase that nothing can answer."""
        resolved: list[Phrase] = []
        has_food = any(phrase.kind in FOODS for phrase in phrases)
        guesses = iter(range(_MOST_GUESSES))
        for run in _runs(_with_unknown_landmarks(phrases)):
            if run[0].kind not in (Kind.UNKNOWN, Kind.OTHER):
                resolved += run
                continue
            aside = has_food and last_kind(resolved) not in (Kind.OR, Kind.NOT, Kind.LIKE)
            read = None if next(guesses, None) is None else self._read(run, resolved, aside)
            resolved += read or [Phrase(_typed(run), Kind.OTHER)]
        resolved = [_as_said_of(phrase, after) for phrase, after in zip_longest(resolved, resolved[1:])]
        if any(self._is_found(phrase) for phrase in resolved):
            return resolved
        return list(map(self._with_cuisines, resolved))

    def _read(self, run: Sequence[Phrase], before: Sequence[Phrase], aside: bool) -> list[Phrase]:
        """An `aside` stands beside a food that was understood, and is less likely to be one more."""
        typed = _typed(run)
        answerable = all(phrase.kind is not Kind.OTHER for phrase in run)
        places = self.catalog.names.exact(typed).places
        if places and answerable and not (aside and self._is_common(typed)):
            return [naming(typed, places[0], before)]
        guessable = answerable and not re.search(r"\d", typed)
        guess = self._guess(typed, aside) if guessable else None
        if guess and guess.kind in FOODS and last_kind(before) is Kind.AT and not self._is_common(typed):
            guess = None  # more likely a district that the map lacks
        if guess and not (guess.kind is Kind.FOOD and self._is_reviewed(typed)):
            return [guess]
        named = (
            answerable
            and last_kind(before) is not Kind.AND
            and not aside
            and ListingIndex(self.catalog.places).named(typed).any()
        )
        if self._is_reviewed(typed) or (named and not self._is_common(typed)):
            return [Phrase(typed, Kind.FOOD, typed.lower())]
        words = [phrase.typed for phrase in run if phrase.kind is not Kind.FILLER]
        if len(words) != 2 or not guessable or last_kind(before) is Kind.NOT:
            return []
        apart = [self._one_of_two(word) for word in words]
        return apart if any(phrase.kind is not Kind.OTHER for phrase in apart) else []

    def _one_of_two(self, word: str) -> Phrase:
        kind = Kind.FOOD if self._is_reviewed(word) else Kind.OTHER
        return self._guess(word, aside=True) or Phrase(word, kind, word.lower())

    def _guess(self, typed: str, aside: bool) -> Phrase | None:
        if len(fold(typed)) < _SHORTEST or not (ranked := self._likely_meanings(typed)):
            return None
        meaning, score = ranked[0]
        if score < (_SURE_ASIDE if aside else _SURE).get(meaning.kind, 1):
            return None
        if meaning.kind is not Kind.FOOD:
            return Phrase(typed, meaning.kind, meaning.name, guessed=True)
        like = self._like(typed, ranked)
        return Phrase(typed, Kind.FOOD, typed.lower(), like=like, guessed=True) if like else None

    def _likely_meanings(self, typed: str) -> list[tuple[Meaning, float]]:
        """Empty where the encoder cannot help."""
        return self.guesser.guess(typed) if _LATIN.search(typed) and self.guesser else []

    def _is_found(self, phrase: Phrase) -> bool:
        listings = ListingIndex(self.catalog.places)
        return phrase.kind in FOODS and (
            bool(listings.strength(phrase.name).any()) or self._is_reviewed(phrase.name)
        )

    def _with_cuisines(self, phrase: Phrase) -> Phrase:
        """For a food that no place here is known for, the closest cuisines that are here."""
        if phrase.kind is not Kind.FOOD or phrase.like or not (ranked := self._likely_meanings(phrase.name)):
            return phrase
        return replace(phrase, like=self._like(phrase.name, ranked))

    def _like(self, food: str, ranked: Sequence[tuple[Meaning, float]]) -> tuple[str, ...]:
        """The closest cuisines that are here, or none if even the closest of all is in doubt."""
        families = [(meaning, score) for meaning, score in ranked if meaning.kind is Kind.FOOD]
        best = families[0][1]
        if best < (_SURE[Kind.FOOD] if self._is_common(food) else _SURE_FOREIGN):
            return ()
        cuisines = (one for meaning, score in families if score >= _CLOSE * best for one in meaning.suggests)
        here = map(ListingIndex(self.catalog.places).cuisines.get, map(key_of, cuisines))
        return tuple(dict.fromkeys(filter(None, here)))[:_MOST_CUISINES]

    def _corrected(self, typed: str) -> str | None:
        meant = None if re.search("['’]s$", typed) else corrected(fold(typed))  # "Ben's" is no beans
        if not meant or self._is_reviewed(typed) or self.catalog.names.exact(typed).places:
            return None
        return None if self._is_common(typed) else meant

    def _is_reviewed(self, typed: str) -> bool:
        if not self.reviews:
            return False
        return self.reviews.vectorizer.find([word.text for word in words_of(typed)]) is not None

    def _is_common(self, typed: str) -> bool:
        return bool(self.guesser and all(map(self.guesser.is_word, fold(typed).split())))


def _as_said_of(phrase: Phrase, after: Phrase | None) -> Phrase:
    """A word before a dish is about the dish: "pillowy buns" asks for no cosy room."""
    of_a_dish = after is not None and " ".join(key_of(after.name)) in foods()
    return (
        Phrase(phrase.typed, Kind.OTHER)
        if phrase.guessed and phrase.kind is Kind.MOOD and of_a_dish
        else phrase
    )


def _with_unknown_landmarks(phrases: Sequence[Phrase]) -> list[Phrase]:
    """ "Near the garden" asks for no garden. A "near" that nothing follows is near home."""
    read, at = [], 0
    while at < len(phrases):
        phrase, at = phrases[at], at + 1
        if phrase.kind is Kind.NEAR:
            rest = phrases[at:]
            where = list(takewhile(lambda part: part.kind in _LOOSE, rest))
            after = rest[len(where)] if len(where) < len(rest) else None
            if home := _HOME.match(fold(_typed(where))):
                where = where[: len(home[0].split())]
                at += len(where)
                phrase = Phrase(_typed([phrase, *where]), Kind.HOME)
            elif not (after and after.kind is Kind.LANDMARK):
                if after and where and fold(where[-1].typed) in ("the", "a", "my"):
                    where.append(after)
                at += len(where)
                phrase = Phrase(_typed([phrase, *where]), Kind.NOWHERE if where else Kind.HOME)
        read.append(phrase)
    return read


def _runs(phrases: Sequence[Phrase]) -> Iterator[list[Phrase]]:
    """Unknown words together with the fillers between them, and all else one by one."""
    for _, group in groupby(phrases, lambda phrase: phrase.kind in _LOOSE):
        stretch = list(group)
        unknown = [at for at, phrase in enumerate(stretch) if phrase.kind in (Kind.UNKNOWN, Kind.OTHER)]
        first, end = (unknown[0], unknown[-1] + 1) if unknown else (0, 0)
        yield from ([phrase] for phrase in stretch[:first])
        if unknown:
            yield stretch[first:end]
        yield from ([phrase] for phrase in stretch[end:])


def _typed(run: Sequence[Phrase]) -> str:
    return " ".join(phrase.typed for phrase in run)
