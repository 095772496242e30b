"""Choose the terms worth counting from a sample of reviews. This is the only module that loads spaCy.

spaCy reads each distinct word and phrase once, not each review, so its cost does not grow with the corpus.
"""

import math
from collections import Counter
from collections.abc import Sequence

import polars as pl
import spacy
from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc

from core.food.dishes import Role, find_foods, food_stems, foods
from core.places.spelling import stem
from core.text.vectorizer import MAX_SPELLINGS, Lemmatizer, TermVectorizer, Tokens, pack, unpack
from core.text.words import NOT, PAUSE, STOP, spell, split

MAX_TERMS = 30_000  # beside the dishes
MIN_MENTIONS = 3  # mentions in the sample
_SPELLING_SAMPLE = 50_000  # reviews; words are far fewer than phrases
# spaCy would drop these, or merge them with a word that means something else in a review.
_KEPT_AS_WRITTEN = frozenset({"better", "best", "worst", "empty", "bit", "dining", "dressing", "parking"})
_LISTS = ("soup salad", "soup sandwich", "salad soup", "burger fry")  # two dishes, written with no comma


def learn_vocabulary(batches: Sequence[pl.Series]) -> tuple[TermVectorizer, list[int]]:
    """A reader for texts like these, and which of its terms are dishes."""
    nlp = spacy.blank("en")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"}).initialize()
    stride = math.ceil(sum(map(len, batches)) / _SPELLING_SAMPLE)
    lemmatizer = _learn_lemmas(nlp, [batch.gather_every(stride) for batch in batches])

    found = (
        pl.concat(_count_candidates(lemmatizer, lemmatizer.scan(batch)) for batch in batches)
        .group_by("key", "written")
        .agg(pl.col("mentions").sum())
        .sort("mentions", "written", descending=True)
        .group_by("key", maintain_order=True)
        .agg(pl.col("written").first(), pl.col("mentions").sum())
        .filter(pl.col("mentions") >= MIN_MENTIONS)
        .sort("mentions", "key", descending=True)
    )
    terms = [unpack(key, lemmatizer.lemmas) for key in found["key"]]
    dishes = _match_dishes(nlp, terms)
    common = [term for term in terms if term.count(" ") < 2][:MAX_TERMS]
    kept = {*common, *dishes}
    labels = {
        term: ("not " if term.startswith("not ") else "") + unpack(written, lemmatizer.spellings)
        for term, written in zip(terms, found["written"], strict=True)
        if term in kept
    }
    vectorizer = TermVectorizer(lemmatizer, list(labels), list(labels.values()))
    return vectorizer, [at for at, term in enumerate(labels) if term in dishes]


def _learn_lemmas(nlp: Language, batches: Sequence[pl.Series]) -> Lemmatizer:
    # Notes have the stop words, if no review does.
    seen = Counter(dict.fromkeys(map(spell, nlp.Defaults.stop_words), 2))
    for batch in batches:
        for token, count in split(batch).explode(empty_as_null=False).drop_nulls().value_counts().iter_rows():
            seen[spell(token)] += count
    words = sorted(
        (word for word, count in seen.items() if count > 1 or stem(word) in food_stems()),
        key=lambda word: (-seen[word], word),
    )
    words = [word for word in words if word not in (NOT, PAUSE, STOP)][:MAX_SPELLINGS]
    lemmas, stop_words = {}, set()
    for word, doc in zip(words, nlp.pipe(words), strict=True):
        if stem(word) in food_stems():  # not its lemma, or "fried" and "fries" would be one word
            lemmas[word] = stem(word)
        elif word in _KEPT_AS_WRITTEN:
            lemmas[word] = word
        else:
            lemma = doc[0].lemma_.lower()  # of "ive", that of "i"
            lemmas[word] = lemma if lemma.isalnum() and lemma != NOT and lemma not in food_stems() else word
            if nlp.vocab[lemma].is_stop or doc[0].like_num or len(word) == 1 or word[0].isdigit():
                stop_words.add(lemmas[word])
    return Lemmatizer(lemmas, sorted(stop_words - _KEPT_AS_WRITTEN))


def _count_candidates(lemmatizer: Lemmatizer, scan: Tokens) -> pl.DataFrame:
    """How often each candidate occurs in each of the ways that it is written."""
    counts = []
    for starts, keys in lemmatizer.candidates(scan):
        if len(keys):
            first = unpack(int(keys[0]), lemmatizer.lemmas).split()
            written = pack(scan.spelling, starts, len(first) - (first[0] == NOT))
            counts.append(pl.DataFrame({"key": keys, "written": written}))
    empty = pl.DataFrame(schema={"key": pl.UInt64, "written": pl.UInt64})
    return pl.concat([empty, *counts]).group_by("key", "written").len("mentions")


def _match_dishes(nlp: Language, terms: Sequence[str]) -> set[str]:
    """The terms that read as one dish: foods in a row, of which the last can end a name."""
    ends = [role.value for role in (Role.DISH, Role.BASE)]
    matcher = Matcher(nlp.vocab, validate=False)
    matcher.add(
        "dish",
        [
            [{"TAG": Role.DISH.value}],
            [{"TAG": {"IN": list(map(str, Role))}, "OP": "{1,2}"}, {"TAG": {"IN": ends}}],
        ],
    )
    dishes = set()
    for term in terms:
        words = term.split()
        if words[0] in food_stems() and words[-1] in food_stems() and not term.startswith(_LISTS):
            parts = list(find_foods(words))
            names = [name for _, _, name in parts]
            if " ".join(names) == term and len(set(words)) == len(words):
                doc = Doc(nlp.vocab, names, tags=[foods()[name].role.value for name in names])
                if any(end - start == len(doc) for _, start, end in matcher(doc)):
                    dishes.add(term)
    return dishes
