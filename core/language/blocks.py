"""What a member means by "never …": one place, every branch of a chain, or a cuisine."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from core.errors import DinecastError
from core.food import chains
from core.food.taxonomy import find_cuisine, spell_cuisine
from core.places.confidence import Confidence
from core.places.place import Place
from core.places.search import Match
from core.places.server_catalog import ServerCatalog
from core.places.spelling import chain_key

_SURE_CHAIN = 3  # places of one name; two may have nothing to do with each other
_KEYED = re.compile(r"(chain|cuisine)\s?[:=]\s*(.+)", re.IGNORECASE | re.DOTALL)
_EVERY = re.compile(r"^(any|all|every)( branch(es)? of| of)?\s+", re.IGNORECASE)
_AGAIN = re.compile(r"^again\s+|\s+again$", re.IGNORECASE)
_FOOD = re.compile(r"\s+(food|cuisine|restaurants?|places?)$", re.IGNORECASE)


class GroupKind(StrEnum):
    CHAIN = "chain"
    CUISINE = "cuisine"


@dataclass(frozen=True)
class Group:
    """Places that are blocked together, those that open later included."""

    kind: GroupKind
    name: str


@dataclass(frozen=True)
class Meanings:
    sure: Group | Place | None
    groups: tuple[Group, ...] = ()  # to ask about, if nothing is sure
    match: Match = field(default_factory=Match)


def read_block(typed: str, catalog: ServerCatalog) -> Meanings:
    """A name; "any", "all" or "every" and a name; or `chain:` or `cuisine:` and a name."""
    name, every = typed.strip(), False
    if keyed := _KEYED.fullmatch(name):
        return Meanings(_keyed(GroupKind(keyed[1].lower()), keyed[2], catalog))
    if not catalog.names.exact(name).places:
        name = _AGAIN.sub("", name)
        name, every = _EVERY.sub("", name), bool(_EVERY.match(name))
    match = catalog.find(name)
    named = match.confidence >= Confidence.SURE
    cuisine = _cuisine(name, catalog)
    is_cuisine = cuisine is not None and cuisine.name == spell_cuisine(_FOOD.sub("", name))
    if is_cuisine and not named:
        return Meanings(cuisine)
    chain = None if is_cuisine and match.only(Confidence.SURE) else _chain(name, match, catalog)
    groups = tuple(filter(None, [chain, cuisine]))
    if is_cuisine or (cuisine and match.confidence is not Confidence.CERTAIN):
        return Meanings(None, groups, match)
    if chain and (every or (named and _is_surely_chain(match, chain))):
        return Meanings(chain, groups, match)
    return Meanings(match.only(Confidence.SURE), groups, match)


def chain_of(place: Place, catalog: ServerCatalog) -> Group | None:
    """None for a place with no other branch here."""
    name = place.brand or place.name
    return Group(GroupKind.CHAIN, name) if chains.branches(catalog.places, [name]).sum() > 1 else None


def _keyed(kind: GroupKind, name: str, catalog: ServerCatalog) -> Group:
    group = (
        _cuisine(name, catalog) if kind is GroupKind.CUISINE else _chain(name, catalog.find(name), catalog)
    )
    if group is None:
        raise DinecastError(f'I know no {kind} here like "{name[:60]}". Try the name of one of its places.')
    return group


def _cuisine(name: str, catalog: ServerCatalog) -> Group | None:
    cuisine = find_cuisine(name, catalog.places.cuisines)
    return Group(GroupKind.CUISINE, cuisine) if cuisine else None


def _chain(name: str, match: Match, catalog: ServerCatalog) -> Group | None:
    if (
        match.confidence >= Confidence.LIKELY
        and len(match.places) > 1
        and len({chain_key(p.name) for p in match.places}) == 1
    ):
        return chain_of(match.places[0], catalog)
    branches = catalog.places.ids[chains.branches(catalog.places, [name])]
    if len(branches) < 2:
        return None
    first = catalog.places[int(branches[0])]
    words = first.name.split()
    as_listed = (first.brand or "", *(" ".join(words[:count]) for count in range(1, len(words) + 1)))
    return Group(
        GroupKind.CHAIN, next((listed for listed in as_listed if chain_key(listed) == chain_key(name)), name)
    )


def _is_surely_chain(match: Match, chain: Group) -> bool:
    branded = any(place.brand == chain.name for place in match.places)
    return len(match.places) >= (2 if branded else _SURE_CHAIN)
