"""The places, reviews and models with which a line is read."""

from collections.abc import Callable
from dataclasses import dataclass

from core.language.lexicon import describing_words, look_up, words_in
from core.language.tagger import Tagged, tag_by_rules
from core.places.server_catalog import ServerCatalog
from core.text.listing_index import named
from core.text.model import TextModel
from core.text.stop_words import STOP_WORDS
from core.text.words import NOT, spell, words_of


@dataclass(frozen=True)
class Vocabulary:
    """All that a line is read with. The defaults do without any model."""

    catalog: ServerCatalog
    reviews: TextModel | None = None
    tag: Callable[[str], Tagged] = tag_by_rules
    is_word: Callable[[str], bool] | None = None
    """Whether a word is an everyday one. None without the encoder, when nothing is ranked by meaning."""

    def is_everyday(self, word: str) -> bool:
        listed = word in STOP_WORDS or word in describing_words() or look_up(word) or spell(word) == NOT
        return bool(listed or (self.is_word and self.is_word(word)))

    def is_reviewed(self, words: str) -> bool:
        spelled = [word.text for word in words_of(words)] if self.reviews else []
        return bool(self.reviews and self.reviews.vectorizer.find(spelled) is not None)

    def is_in_a_name(self, words: str) -> bool:
        """Tell whether words are part of some place's name, and neither begin nor end with a plain word."""
        ends = [word.value for word in words_in(words)]
        is_rare = not any(self.is_everyday(end) or end.isdecimal() for end in (ends[0], ends[-1]))
        return is_rare and bool(named(self.catalog.places, words).any())
