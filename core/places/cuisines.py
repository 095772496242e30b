"""One spelling for cuisines, whether they come as Yelp categories, as OpenStreetMap tags or typed."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process

from core.places.spelling import fold

_OTHER_SPELLINGS = {
    "american": "american (traditional), traditional american",
    "new american": "american (new)",
    "arab": "arabian, arabic",
    "argentine": "argentinian, argentinean",
    "asian": "pan asian, oriental",
    "bagels": "bagel",
    "bakery": "bakeries, pastry, patisserie/cake shop",
    "bar": "bars",
    "barbecue": "barbeque, bbq, smokehouse",
    "beer garden": "beer gardens, biergarten",
    "bistro": "bistros",
    "brasserie": "brasseries",
    "breakfast": "breakfast & brunch, brunch",
    "brewery": "breweries, brewpubs, brewpub",
    "buffet": "buffets",
    "burgers": "burger, hamburger, hamburgers",
    "cafe": "cafes",
    "cajun": "cajun/creole, creole",
    "canadian": "canadian (new)",
    "chicken": "chicken shop, fried chicken",
    "cocktail bar": "cocktail bars, cocktails",
    "coffee": "coffee & tea, coffee shop, coffee roasteries",
    "crepes": "crepe, creperie, creperies, galette",
    "deli": "delis, delicatessen",
    "desserts": "dessert, cake, cakes",
    "diner": "diners",
    "dive bar": "dive bars",
    "donuts": "donut, doughnut, doughnuts",
    "dumplings": "dumpling",
    "european": "modern european",
    "fast food": "fastfood",
    "fish and chips": "fish n chips",
    "food truck": "food trucks, food stands, street vendors, street food",
    "gastropub": "gastropubs",
    "gluten-free": "glutenfree",
    "hot dogs": "hot dog, hotdog, hotdogs",
    "hot pot": "hotpot",
    "ice cream": "ice cream & frozen yogurt, gelato, frozen yogurt",
    "juice": "juice bars & smoothies, smoothies, smoothie",
    "kebab": "kebabs, doner, shawarma",
    "latin american": "latin",
    "nepalese": "himalayan/nepalese, nepali, himalayan",
    "new mexican": "new mexican cuisine",
    "noodles": "noodle",
    "nordic": "scandinavian, new nordic",
    "persian": "persian/iranian, iranian",
    "pizza": "pizzas, pizzeria, italian pizza",
    "pub": "pubs, irish pub",
    "regional": "local",
    "salad": "salads",
    "sandwiches": "sandwich",
    "seafood": "fish",
    "sichuan": "szechuan, szechwan",
    "smørrebrød": "open face sandwich, open sandwich",
    "soup": "soups",
    "sports bar": "sports bars",
    "steak": "steaks, steak house, steakhouse, steakhouses",
    "sushi": "sushi bars, sushi bar",
    "tacos": "taco, taqueria",
    "tapas": "tapas bars, tapas/small plates, small plates",
    "tea": "tea rooms",
    "tex-mex": "texmex",
    "vegetarian": "veggie",
    "wine bar": "wine bars",
    "wings": "chicken wings",
}
_SPELLING = {
    fold(other): cuisine
    for cuisine, others in _OTHER_SPELLINGS.items()
    for other in (cuisine, *others.split(", "))
}
_SAYS_NOTHING = {"restaurant", "restaurants", "food", "ethnic food", "yes", "no", "none", "other"}

# Someone who asks for the first is glad of any of the rest.
_KINDS = {
    "african": "ethiopian, eritrean, moroccan, senegalese, nigerian, south african",
    "american": "new american, southern, soul food, cajun, diner",
    "asian": "asian fusion, chinese, japanese, korean, thai, vietnamese, indian, pakistani, nepalese, "
    "filipino, indonesian, malaysian, singaporean, burmese, laotian, cambodian, mongolian",
    "bar": "pub, wine bar, cocktail bar, sports bar, dive bar, beer bar",
    "cafe": "coffee",
    "caribbean": "cuban, jamaican, puerto rican, dominican",
    "chicken": "wings",
    "chinese": "cantonese, sichuan, shanghainese, taiwanese, dim sum, hot pot",
    "danish": "smørrebrød",
    "desserts": "ice cream, donuts",
    "italian": "pasta, tuscan, sicilian",
    "japanese": "sushi, ramen, teppanyaki, izakaya",
    "latin american": "mexican, peruvian, brazilian, argentine, colombian, venezuelan, salvadoran, cuban",
    "mediterranean": "greek, turkish, lebanese",
    "mexican": "tacos, tex-mex",
    "middle eastern": "lebanese, persian, turkish, arab, syrian, falafel, kebab",
    "noodles": "ramen",
    "nordic": "danish, swedish, norwegian, finnish, icelandic",
    "pub": "gastropub",
    "sandwiches": "deli, cheesesteaks",
    "spanish": "tapas, basque, iberian",
    "vegetarian": "vegan",
}
_TYPO_SCORE = 82  # out of 100: "itallian" finds "italian", and "thai" does not find "tea"


@lru_cache(maxsize=4096)
def spell_cuisine(label: str) -> str:
    """ "Steakhouses" and "steak_house" are both "steak". An unknown label is only put in lower case."""
    plain = " ".join(re.sub(r"[_;]", " ", label).lower().split())
    return _SPELLING.get(fold(plain), plain)


def spell_cuisines(labels: Iterable[str]) -> tuple[str, ...]:
    """Each cuisine once, in the order given, without labels such as "Restaurants"."""
    spelled = dict.fromkeys(map(spell_cuisine, labels))
    return tuple(cuisine for cuisine in spelled if cuisine and cuisine not in _SAYS_NOTHING)


def find_cuisine(typed: str, known: Collection[str]) -> str | None:
    """The cuisine that a member means, despite a typo or a trailing "food". None if none of `known` fits."""
    wanted = spell_cuisine(typed)
    if wanted not in known:
        wanted = spell_cuisine(re.sub(r" (food|cuisine|restaurants?|places?)$", "", wanted))
    spellings = _SPELLING | {fold(cuisine): cuisine for cuisine in (*_KINDS, *known)}
    near = process.extractOne(fold(wanted), list(spellings), scorer=fuzz.ratio, score_cutoff=_TYPO_SCORE)
    if near is None or kinds_of(spellings[near[0]]).isdisjoint(known):
        return None
    return spellings[near[0]]


def kinds_of(cuisine: str) -> frozenset[str]:
    """The cuisines that a filter for this one lets through: "japanese" takes in "sushi" and "ramen"."""
    narrower = _KINDS[cuisine].split(", ") if cuisine in _KINDS else []
    return frozenset({cuisine}).union(*map(kinds_of, narrower))
