"""`place [stars] [words]`, where the stars may also come first and a name may end in a number."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from core.errors import DinecastError
from core.language.links import split_link, without_empty_link
from core.language.patterns import Span
from core.language.positions import find_positions
from core.language.time_words import NUMBERS
from core.places.confidence import Confidence
from core.places.map_links import URL
from core.places.search import Match
from core.places.server_catalog import ServerCatalog

MAX_NAME, MAX_WORDS = 200, 500  # characters

_STAR = "[★⭐*]\ufe0f?"
_HALF = r"(?:\s?½|\s1/2|(?:\s?stars?)?\s?(?:and|&)\s?(?:½|1/2|a half(?![\w-]))|\s?point (?:five|5)\b)"
_NUMBER = rf"(?P<number>-?\d+(?:[.,٫]\d+)?)(?:(?P<half>{_HALF})|(?!{_HALF}))"
_STARS = rf"(?:{_NUMBER}\s?(?P<unit>(?:/|out of)\s?5|stars?|{_STAR})?|(?P<row>(?:{_STAR})+))"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (rf"(?P<name>.+?)[\s,:]+{_STARS}", rf"{_STARS}\s+(?P<name>.+)")
]
_WORDY = "(?:[^\\W\\d]|[\U0001f300-\U0001faff])"  # a letter or an emoji
_BRACKETED = re.compile(rf"(?<=\s)[(\[]({_STARS})[)\]](?=\s+\S|$)", re.IGNORECASE)
_STARS_FIRST = re.compile(rf"{_STARS}\s+(?P<rest>\S+\s+\S+\s+.+)", re.IGNORECASE)  # with room for a note
_BEFORE_WORDS = re.compile(
    rf"(?<=[\s,:]){_STARS}(?=[\s,.:;!-]+(?P<words>(?!stars?\W*$|out of).*{_WORDY}.*))", re.IGNORECASE
)
# Words that go on about the number, as in "3 or 4", "4 minus" and "3 and a quarter", and so may be no note.
_MORE_OF_NUMBER = re.compile(
    r"(?:(?:or|to|and|a|out|of|maybe|no|wait|actually|point)\W+)+(?:10|\d|one|two|three|four|five|ten|quarter)\b"
    r"|(?:and |a )*(?:(?:[1-5]|half|minus|plus)\b|[¼½¾])",
    re.IGNORECASE,
)
_SPOKEN_STARS = re.compile(
    rf"""(?<![\w#$€£/@<:.])(?:{_STARS.replace(" ", "[ ]")}
    |(?P<word>one|two|three|four|five|six|seven|eight|nine|ten)(?P<and_half>\ and\ a\ half)?)
    (?:(?P<tenths>\s?(?:/|out\ of)\s?(?:10|ten))
      |(?P<named>[\s-]?(?:stars?|{_STAR}|(?:/|(?:out\ )?of)\s?(?:5|five))))?
    (?![\w%]|:\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_NAME = 8  # words
_MOST_SPLITS = 3  # of a name and words, since each takes a search


@dataclass(frozen=True)
class ParsedLine:
    name: str
    match: Match
    stars: float | None
    words: str | None
    stars_unclear: bool = False
    """The words follow the stars with no | between, and start as if they changed the number."""


def may_hold_words(line: str) -> bool:
    """True of every line in which `read_line` finds words. It needs no catalog, and so errs towards yes."""
    link = URL.search(line := without_empty_link(line))
    if "|" in line or (link and re.search(r"[^\W\d]", line[link.end() :])):
        return True
    line = " ".join(line.split())
    return bool(_stars_before_words(_BRACKETED.sub(r"\1", line)) or _stars_first(line))


def read_line(
    catalog: ServerCatalog, line: str, stars: float | None = None, words: str | None = None
) -> ParsedLine:
    """Take the reading whose name fits best, and on a tie the one that leaves the number in the name.

    `stars` and `words` are for a form that asks for them apart.
    """
    link, rest = split_link(without_empty_link(line))
    head, _, tail = (" ".join(part.split()) for part in rest.partition("|"))
    if link:
        link, stars, tail = _around_link(link, rest, stars)
    words = " ".join((words or tail).split()) or None
    if link:  # matching it can take the store, so that is left to the caller
        reading = ParsedLine(link, Match(), stars, words)
    elif numbered := _with_position(catalog, head, stars, words):
        reading = numbered
    elif stars is None and not words and (splits := _stars_before_words(bare := _BRACKETED.sub(r"\1", head))):
        reading = _with_words(catalog, bare, splits)
    else:
        reading = _without_words(catalog, head, stars, words)
    if not link and stars is None and not words and reading.match.confidence < Confidence.LIKELY:
        reading = _reordered(catalog, head) or reading
    if reading.words and len(reading.words) > MAX_WORDS:
        raise DinecastError(f"That text has {len(reading.words)} characters, and the most is {MAX_WORDS}.")
    return reading


def find_stars(text: str) -> list[Span[tuple[float, bool]]]:
    """Find the numbers that may be stars, each with whether it plainly is, as "4/5" and "four stars" are."""
    spans = []
    for found in _SPOKEN_STARS.finditer(text):
        number = (
            NUMBERS[found["word"].casefold()] + 0.5 * bool(found["and_half"])
            if found["word"]
            else _number(found)
        )
        number = round(number) / 2 if found["tenths"] else number
        plain = any(found[part] for part in ("unit", "row", "half", "tenths", "named", "and_half"))
        spans.append(Span(*found.span(), (float(number), plain or number % 1 > 0)))
    return spans


def check_stars(stars: float) -> float:
    if not _valid(stars):
        raise _bad_stars(stars)
    return stars


def _with_position(
    catalog: ServerCatalog, head: str, stars: float | None, words: str | None
) -> ParsedLine | None:
    """Read "2", "2 4" and "#2 4 great pizza", whose place is an entry of a list. The caller looks that up."""
    first = next((span for span in find_positions(head) if span.start == 0), None)
    if not first or any(catalog.names.exact(typed).places for typed in (head, head[: first.end])):
        return None
    name, rest = head[: first.end], head[first.end :]
    if not rest:
        return ParsedLine(name, Match(), stars, words)
    found = re.fullmatch(rf"[\s,:]+{_STARS}(?:[\s,.:;!-]+(?P<words>.+))?", rest, re.IGNORECASE)
    if stars is not None or not found or (found["words"] and (first.value.is_bare or words)):
        return None
    return ParsedLine(name, Match(), check_stars(_number(found)), words or found["words"])


def _stars_before_words(head: str) -> list[re.Match[str]]:
    """A number over 10 is nobody's stars."""
    in_reach = takewhile(lambda found: found.start() <= MAX_NAME, _BEFORE_WORDS.finditer(head))
    return [found for found in in_reach if 0 <= _number(found) <= 10][:_MOST_SPLITS]


def _stars_first(head: str) -> re.Match[str] | None:
    found = _STARS_FIRST.fullmatch(head)
    return found if found and _valid(_number(found)) else None


def _reordered(catalog: ServerCatalog, head: str) -> ParsedLine | None:
    """ "4 Mother great pizza". Only the place's exact name tells where the note begins."""
    if found := _stars_first(head):
        rest = found["rest"].split()
        for end in range(min(len(rest) - 1, _LONGEST_NAME), 0, -1):
            if (match := catalog.names.exact(name := " ".join(rest[:end]))).places:
                return ParsedLine(name, match.preferring_open(), _number(found), " ".join(rest[end:]))
    return None


def _with_words(catalog: ServerCatalog, head: str, splits: list[re.Match[str]]) -> ParsedLine:
    """ "Mother 4 great pizza", unless the number belongs to a name, as in "Les 3 Cochons"."""
    readings = []
    for found in splits:
        name, numbered = head[: found.start()].strip(" ,:"), head[: found.end()].strip()
        readings.append(ParsedLine(name, catalog.find(name), _number(found), found["words"]))
        if not found[0].strip().isdigit():  # plainly stars, so all that follows is the note
            break
        stars_follow = _BEFORE_WORDS.match(head, found.start("words"))
        if not stars_follow and (exact := catalog.names.exact(numbered)).places:
            readings.append(ParsedLine(numbered, exact, None, found["words"]))
    best = max(reversed(readings), key=lambda reading: reading.match.confidence)
    plain = None
    with suppress(DinecastError):
        plain = _without_words(catalog, head, None, None)
    if plain and (
        plain.match.confidence >= Confidence.SURE or plain.match.confidence > best.match.confidence
    ):
        return replace(plain, name=best.name)  # a question quotes the name, and the rest may be a note
    rivals = [reading for reading in readings if reading.match.confidence >= Confidence.SURE]
    rivals += [plain] if plain and plain.match.confidence >= Confidence.LIKELY else []
    names = {place.name for place in best.match.places}
    if others := [place for rival in rivals for place in rival.match.places if place.name not in names]:
        # The place is asked about, and then the stars.
        return ParsedLine(
            best.name,
            Match(Confidence.POSSIBLE, (*best.match.places, *dict.fromkeys(others))),
            None,
            best.words,
        )
    if best.stars is not None and not _valid(best.stars):
        raise _bad_stars(best.stars)
    second = _FORMS[0].fullmatch(re.split(r"[;,](?!\d)", best.words or "")[0].removeprefix("and "))
    if second and _valid(_number(second)) and catalog.names.exact(second["name"]).places:
        raise DinecastError(
            "That names several places, so I saved nothing. Rate one at a time. "
            "If the rest is a note, put a | before it."
        )
    return replace(best, stars_unclear=bool(_MORE_OF_NUMBER.match(best.words or "")))


def _without_words(catalog: ServerCatalog, head: str, stars: float | None, words: str | None) -> ParsedLine:
    if not head:
        raise DinecastError("Which place? Give its name.")
    if len(head) > MAX_NAME:
        raise DinecastError(f"A place's name has {MAX_NAME} characters at most.")

    splits = [] if stars is not None else [found for form in _FORMS if (found := form.fullmatch(head))]
    readings = [
        ParsedLine(found["name"], catalog.find(found["name"]), _number(found), words) for found in splits
    ]
    only_exact_wins = any(reading.match.confidence is Confidence.CERTAIN for reading in readings)
    whole = ParsedLine(head, catalog.find(head, exactly=only_exact_wins), stars, words)
    # Matching ignores punctuation, so "Pho 4.5" and "Pho ★★★" must not pass for "Pho 45" and "Pho".
    plainly_stars = any(found["row"] or found["half"] or not found["number"].isdigit() for found in splits)
    if not plainly_stars or any(place.name.casefold() == head.casefold() for place in whole.match.places):
        readings.insert(0, whole)

    def merit(reading: ParsedLine) -> tuple[Confidence, bool]:
        # Where the name is only a guess, a trailing 1 to 5 was most likely meant as stars.
        guessed_rating = reading.match.confidence <= Confidence.POSSIBLE and _valid(reading.stars)
        return reading.match.confidence, guessed_rating

    best = max(readings, key=merit)
    if best.stars is not None and not _valid(best.stars):
        if best.match.confidence < Confidence.SURE and best is not whole and not plainly_stars:
            return ParsedLine(
                head, Match(min(best.match.confidence, Confidence.POSSIBLE), best.match.places), None, words
            )
        raise _bad_stars(best.stars)
    return best


def _around_link(link: str, rest: str, stars: float | None) -> tuple[str, float | None, str]:
    """The link with any name before it, the stars before or after it, and the words that follow."""
    if after := re.match(rf"[\s,:]*{_STARS}(?=[\s|,.!]|$)[,.!]?", rest, re.IGNORECASE):
        stars, rest = stars or _number(after), rest[after.end() :]
    elif before := re.match(rf"\s*{_STARS}\s+(?=<?http)", link, re.IGNORECASE):
        stars, link = stars or _number(before), link[before.end() :]
    if stars is not None and not _valid(stars):
        raise _bad_stars(stars)
    return link, stars, rest.strip().removeprefix("|")


def _bad_stars(stars: float) -> DinecastError:
    return DinecastError(f"Stars go from 1 to 5, in halves, and {stars:g} is not one of those.")


def _number(found: re.Match[str]) -> float:
    if found["row"]:
        return len(re.findall(_STAR, found["row"]))
    return float(re.sub("[,٫]", ".", found["number"])) + (0.5 if found["half"] else 0)


def _valid(stars: float | None) -> bool:
    return stars is not None and 1 <= stars <= 5 and stars * 2 % 1 == 0
