"""A street address from OpenStreetMap's tags, in the order that its country writes it."""

from collections.abc import Mapping

from core.places.countries import countries_by_zone
from core.places.fields import tidy
from core.places.hours import Point, time_zone

# ISO 3166 codes. Everywhere else the street comes first.
_NUMBER_FIRST = """
    US CA PR GU VI AS MP BM BS BB JM TT BZ GY KY AG DM GD KN LC VC  GB IE IM JE GG GI MT  AU NZ FJ PG
    FR MC LU GP MQ GF RE YT NC PF  IN PK BD LK NP SG MY BN PH TH VN KH LA MM HK
    EG SA AE QA BH KW JO LB MA DZ TN  ZA NG GH KE UG TZ ZM ZW BW NA MW MU SN CI CM MG
"""


def address(tags: Mapping[str, str], spot: Point) -> str | None:
    """ "120 Alder Road" or "Nørrebrogade 12". With no street, whatever else tells the branches apart."""
    street, number = tidy(tags.get("addr:street") or tags.get("addr:place")), tags.get("addr:housenumber")
    if not street:
        return tidy(tags.get("branch") or tags.get("addr:full"))
    if not number:
        return street
    country = tags.get("addr:country", "").strip().upper()
    if country not in countries_by_zone().values():
        country = countries_by_zone().get(str(time_zone(spot)), "")
    return tidy(f"{number} {street}" if country in _NUMBER_FIRST.split() else f"{street} {number}")
