"""After a visit: the member's note as a review. Nothing is added but joins and a verdict for their stars."""

from collections.abc import Sequence

from core.reviews.backend.engine import Engine
from core.reviews.generation.bank import pool, stars_in_words, table
from core.reviews.generation.draft import Draft, Step
from core.reviews.generation.openings import begin
from core.reviews.generation.points import Point, points_in
from core.reviews.generation.request import LABEL, NOTE, NOTE_LABEL, Review, ReviewRequest
from core.reviews.prompt import whole_stars
from core.text.menus import dishes_in


def write_up(engine: Engine, request: ReviewRequest) -> Review:
    """Write up the note, which may be empty."""
    read = points_in(request.note, request.place)
    points = [point for point in read if not point.fault]
    text = _write(engine, request, points)
    left_out = tuple(dict.fromkeys(point.fault for point in read if point.fault))
    return Review(f"{NOTE_LABEL if points else LABEL} {text}", (NOTE,) if points else (), left_out=left_out)


def closing(stars: float, name: str | None, join: str = "plain") -> Step:
    """Give the step that states the stars, and the place's name if the review has not given it yet."""
    lines = table("verdicts")["closing"]["named" if name else "any"]
    return Step(pool(lines, place=name, stars=stars_in_words(stars)), join)


def _write(engine: Engine, request: ReviewRequest, points: Sequence[Point]) -> str:
    stars, name = whole_stars(request.stars), request.name
    liked, disliked = (
        [dish.name for point in points if point.side in sides for dish in dishes_in(point.typed)]
        for sides in ((0, 1), (-1,))
    )
    draft = Draft(engine, request, liked, disliked, len(request.note.split()))
    if finishing := next((point for point in points if point.after(request.prefix)), None):
        draft.begin(request.prefix + finishing.after(request.prefix))
        points = [point for point in points if point is not finishing]
    elif request.prefix:
        begin(draft, request, liked if stars >= 3 else disliked)
    elif _bear_out(points, stars):
        key = "mixed" if stars == 3 and points else str(stars)
        draft.add(Step(pool(table("verdicts")["opening"][key], place=name or "this place")))
        name = None
    last = _add_points(draft, points)
    join = "plain" if not last else "despite" if last.side * (stars - 3) < 0 else "summing_up"
    draft.add(closing(request.stars, name, join))
    return draft.text


def _bear_out(points: Sequence[Point], stars: int) -> bool:
    """Tell whether a verdict in words can lead to these points. The stars at the end suit any note."""
    if stars == 3:
        return not points or {1, -1} <= {point.side for point in points}
    return not points or points[0].side * (stars - 3) > 0


def _add_points(draft: Draft, points: Sequence[Point]) -> Point | None:
    """Write them all, and return the last. GPT-2 orders those after the first, where any order is true."""
    left, last = list(points), None
    any_order = all(point.is_movable and point.side for point in points)
    while left:
        offered = left[:1]
        if last and any_order:  # a review changes sides once at most
            offered = [point for point in left if point.side == last.side] or left
        last = offered[draft.add_one_of([Step(point.wordings, _join(last, point)) for point in offered])]
        left.remove(last)
    return last


def _join(last: Point | None, point: Point) -> str:
    if not (last and point.repair):
        return "plain"
    if point.turns or (last.side * point.side < 0 and not _has_a_link(point)):
        return "but" if last.repair else "however"
    is_short = last.repair and last.repair.kind != "whole" and not _has_a_link(point)
    return "and" if is_short and last.side == point.side != 0 else "plain"


def _has_a_link(point: Point) -> bool:
    return not {"but", "though", "however", "too", "also"}.isdisjoint(
        point.typed.lower().replace(",", "").split()
    )
