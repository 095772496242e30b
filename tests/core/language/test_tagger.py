import random
from datetime import UTC

import pytest

from core.language import tagger
from core.language.examples import EXAMPLES, example_files, parse_example, read_examples
from core.language.lexicon import find_entries
from core.language.patterns import Span, find_patterns
from core.language.stance import stance_by_chances
from core.language.tagger import Intent, Stance, Tag, tag, tag_by_rules
from core.language.tagger_model import TaggerModel


def span_of(text, words):
    start = text.rindex(words)
    return Span(start, start + len(words), None)


def stance(text, words, read=tag):
    span = span_of(text, words)
    return read(text).stance(span, [span, *find_entries(text), *find_patterns(text, UTC)])


def marked(text):
    return [(span.value, text[span.start : span.end]) for span in tag(text).spans]


@pytest.mark.parametrize(
    ("text", "food"),
    [
        ("nothing with fish in it", "fish"),
        ("allergic to shellfish and also fish", "fish"),
        ("chicken allergy", "chicken"),
        ("pork is haram", "pork"),
        ("nobody wants sushi", "sushi"),
        ("unable to eat shellfish", "shellfish"),
        ("terrible sushi", "sushi"),
        ("nice salad. the burger was unexciting", "burger"),
    ],
)
def test_a_refusal_is_refused_and_no_wish_even_without_the_model(text, food):
    assert stance(text, food) is Stance.REFUSED
    assert stance(text, food, tag_by_rules) is not Stance.WANTED


@pytest.mark.parametrize("read", [tag, tag_by_rules])
def test_plain_wishes_and_refusals_need_no_model(read):
    assert stance("thai or pizza", "thai", read) is Stance.WANTED
    assert stance("thai or pizza", "pizza", read) is Stance.WANTED
    assert stance("seafood", "seafood", read) is Stance.WANTED
    assert stance("cheap sushi", "sushi", read) is Stance.WANTED
    assert stance("no sushi", "sushi", read) is Stance.REFUSED


@pytest.mark.parametrize("read", [tag, tag_by_rules])
@pytest.mark.parametrize("text", ["gluten free pizza", "gluten-free pizza"])
def test_free_of_something_is_a_wish_that_refuses_it(read, text):
    assert stance(text, "gluten", read) is Stance.REFUSED
    assert stance(text, text[:11], read) is Stance.WANTED


def test_doubt_means_refused_only_near_health_or_faith():
    def decide(text, words):
        span = span_of(text, words)
        return stance_by_chances(text, span, [span], wanted=0.6, refused=0.35)

    assert decide("sushi, you know how it is", "sushi") is Stance.UNSURE
    assert decide("sushi, you know my allergy", "sushi") is Stance.REFUSED
    assert decide("prawns, you know my religion", "prawns") is Stance.REFUSED
    assert decide("halal, you know my religion", "halal") is not Stance.REFUSED


@pytest.mark.parametrize(
    ("text", "food", "expected"),
    [
        ("lunch, ramen brings on my migraine", "ramen", Stance.REFUSED),
        ("my rabbi has views on lobster", "lobster", Stance.REFUSED),
        ("my doctor doesn't want burgers near me", "burgers", Stance.REFUSED),
        ("my throat hurts and I need some hot soup", "soup", Stance.WANTED),
        ("pregnant and craving tacos", "tacos", Stance.WANTED),
        ("pizza near the hospital", "pizza", Stance.WANTED),
        ("a jewish bakery", "bakery", Stance.WANTED),
        ("a jewish bakery", "jewish", Stance.WANTED),
        ("im muslim pork is a problem", "pork", Stance.REFUSED),
        ("nut allergy, sushi maybe", "sushi", Stance.WANTED),
        ("somewhere quiet given my migraine", "quiet", Stance.WANTED),
    ],
)
def test_a_food_in_a_clause_of_health_or_faith_is_a_wish_only_if_asked_for(text, food, expected):
    span = span_of(text, food)
    assert stance_by_chances(text, span, [span], wanted=0.98, refused=0) is expected


def test_spans_are_character_ranges_of_the_line_as_typed():
    assert marked("🙏 Ramen near Nørreport   tomorrow, but no pork") == [
        (Tag.WANTED, "Ramen"),
        (Tag.LOCATION, "Nørreport"),
        (Tag.TIME, "tomorrow"),
        (Tag.REFUSED, "pork"),
    ]


def test_a_refusal_at_the_end_of_a_long_message_is_read():
    text = "We have been walking around all day and everyone is tired. " * 15 + "Please no sushi."
    assert stance(text, "sushi") is Stance.REFUSED


def test_any_text_gives_probabilities_and_ordered_spans():
    chance = random.Random(0)
    bits = [
        "no",
        " ",
        "\n",
        "pizza",
        "İ",
        "ﬁ",
        "🍕",
        "寿司",
        "\u200b",
        "\ud83d",
        "\0",
        "[SEP]",
        "'",
        "e\u0301",
    ]
    for text in ["", " ", "a" * 5000, *("".join(chance.choices(bits, k=8)) for _ in range(40))]:
        tagged = tag(text)
        assert sum(tagged.intents.values()) == pytest.approx(1, abs=1e-4)
        edges = [0, *(edge for span in tagged.spans for edge in (span.start, span.end)), len(text)]
        assert edges == sorted(edges)


def test_lines_that_training_never_saw_are_understood():
    lines = [(each.intent, tag(each.text)) for each in read_examples([EXAMPLES / "held-out-chat.tsv"])]
    sure = [tagged.intent is intent for intent, tagged in lines if tagged.confidence >= 0.9]
    assert sum(tagged.intent is intent for intent, tagged in lines) >= 0.9 * len(lines)
    assert sum(sure) >= 0.97 * len(sure) > 0


def test_a_damaged_file_is_logged_and_leaves_the_rules(tmp_path, monkeypatch, caplog):
    (damaged := tmp_path / "tagger.onnx").write_bytes(b"cut short")
    monkeypatch.setattr(tagger, "TaggerModel", lambda: TaggerModel(damaged))
    monkeypatch.setattr(tagger, "load_model", tagger.load_model.__wrapped__)
    assert tag("no sushi").intent is None
    assert stance("no sushi", "sushi") is Stance.REFUSED
    assert "without the tagger" in caplog.text


def test_an_example_gives_its_text_and_spans():
    example = parse_example("find\t{+ thai} but no {- nuts}")
    assert (example.intent, example.text) == (Intent.FIND, "thai but no nuts")
    assert example.spans == [Span(0, 4, Tag.WANTED), Span(12, 16, Tag.REFUSED)]


def test_the_examples_teach_every_intent_and_tag():
    examples = read_examples(example_files(held_out=False))
    assert {each.intent for each in examples} == set(Intent)
    assert {span.value for each in examples for span in each.spans} == set(Tag)


def test_a_wish_beyond_doubt_stands_beside_a_rule_of_faith():
    text = "no beef as we're hindu, lamb would be perfect"
    stances = [tag(text).stance(span_of(text, food)) for food in ("beef", "lamb")]
    assert stances == [Stance.REFUSED, Stance.WANTED]
