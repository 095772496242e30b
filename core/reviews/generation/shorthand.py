"""Write out the shorthand of a note or a tip: "tho", "w/", "45 min", and an emoji that stands for a word."""

import re

from core.reviews.generation.bank import table
from core.reviews.generation.word_classes import words_of
from core.reviews.safety import EMOJI, one_line
from core.reviews.wordlists import pattern

_ASIDE = re.compile(r"(?<=\w)(?<!\bbut)(?<!\band) (?=(?:though|hands down)(?:[,.!]|$))")
_LONE_THING = re.compile(r"(?:^|[KXF])T?[NUM]*N$")


def spelled_out(text: str) -> str:
    shorthand = table("repairs")["shorthand"]
    text = re.sub(r"(?<=\w) [+&] (?=[a-z])", " and ", one_line(text))
    text = re.sub(r"(?<=\d) ?min(?:ute)?s? (?=wait|queue|line)", "-minute ", text)
    text = re.sub(r"(?<!\S)[\w/']+(?=[\s,.!]|$)", lambda word: shorthand.get(word[0], word[0]), text)
    text = re.sub(r"(?i)\b(best|worst)\. ([\w ]+)\. (ever)\b", r"\1 \2 \3", text)
    text = _ASIDE.sub(", ", text)
    text = re.sub(r"(?<=[!?])[!?]+| +(?=[,.!](?: |$))|(?<= ) +", "", text).lstrip(" ,")
    return _emoji_in_words(pattern("nationalities", "days").sub(lambda word: word[0].capitalize(), text))


def _emoji_in_words(text: str) -> str:
    """Give a word for each emoji that is all that is said of a thing. Any other stays."""

    def in_words(emoji: re.Match[str]) -> str:
        before = "".join(word.kind for word in words_of(text[: emoji.start()]))
        meanings = (word for word, signs in table("repairs")["emoji"].items() if emoji[1][0] in signs)
        if (word := next(meanings, None)) and (before.endswith(("V", "D")) or _LONE_THING.search(before)):
            return f" {word}" + "," * bool(re.match(r" ?(?!and |but )\w", text[emoji.end() :]))
        return emoji[0]

    return re.sub(f" ?([{EMOJI}]+)", in_words, text)
