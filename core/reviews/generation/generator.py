"""Write a review: a note written up after a visit, or a forecast from the evidence before one."""

from dataclasses import replace

from core.language.opinions import verdict_of
from core.reviews.backend.engine import Engine
from core.reviews.generation.evidence import gather
from core.reviews.generation.forecast import write_forecast
from core.reviews.generation.openings import side_of_opening
from core.reviews.generation.request import Review, ReviewRequest
from core.reviews.generation.write_up import write_up
from core.reviews.prompt import whole_stars
from core.reviews.safety import admit_opening, presentable
from core.reviews.wordlists import says
from core.text.menus import Menus


def write_review(engine: Engine, request: ReviewRequest, menus: Menus) -> Review:
    """Write one take. It blocks, and raises `DinecastError` if the opening words break a rule."""
    opening = admit_opening(request.prefix, request.place)
    request = replace(request, place=presentable(request.place), prefix=opening)
    if request.has_been:
        return write_up(engine, request)
    return write_forecast(engine, request, gather(request, menus))


def stars_to_write(forecast: float, opening: str, note: str = "") -> float:
    """Give the forecast, unless the member's words on the food or the visit take another side. It blocks."""
    whole = whole_stars(forecast)
    if says(note or opening, "middling"):
        stars = 3
    else:
        verdict = verdict_of(note) if note else side_of_opening(opening)
        stars = {1: max(4, whole), 0: whole, -1: min(2, whole)}[verdict]
    return forecast if stars == whole else stars
