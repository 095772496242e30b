"""After a visit: the member's note as a review. Nothing is added but joins and a verdict for their stars."""

import re
from collections.abc import Sequence
from itertools import takewhile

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
    first = None
    if finishing := next((point for point in points if point.after(request.prefix)), None):
        draft.begin(request.prefix + finishing.after(request.prefix))
        first = finishing
    elif request.prefix:
        begin(draft, request, liked if stars >= 3 else disliked)
    elif points and points[0].named:
        draft.add(Step(points[0].named))
        first, name = points[0], None
    elif _bear_out(points, stars):
        key = "mixed" if stars == 3 and points else str(stars)
        draft.add(Step(pool(table("verdicts")["opening"][key], place=name or "this place")))
        name = None
    side = _add_points(draft, [point for point in points if point is not first], first)
    join = "despite" if side * (stars - 3) < 0 else "summing_up" if len(points) > 1 else "plain"
    draft.add(closing(request.stars, name, join))
    return draft.text


def _bear_out(points: Sequence[Point], stars: int) -> bool:
    """Tell whether a verdict in words can lead to these points. The stars at the end suit any note."""
    if stars == 3:
        return not points or {1, -1} <= {point.side for point in points}
    return not points or points[0].side * (stars - 3) > 0


def _add_points(draft: Draft, left: list[Point], last: Point | None) -> int:
    """Write them all after the `last` that was written, and return the side that the review has come to."""
    side = last.side if last else 0
    while left:
        offered = _next_points(left, side)
        # Two clauses that the note joins with "but" start a sentence of their own, so that they can share it.
        is_paired = len(left) > 1 and left[1].turns and not left[0].turns
        steps = [
            Step(point.wordings, "plain" if is_paired else _join(last, side, point)) for point in offered
        ]
        last = offered[draft.add_one_of(steps)]
        left.remove(last)
        side = last.side or (0 if last.turns else side)
    return side


def _next_points(left: Sequence[Point], side: int) -> list[Point]:
    """Give those among which GPT-2 may choose: any that can be moved up, and so spare a change of sides."""
    movable = list(takewhile(lambda point: point.is_movable, left))
    if len(movable) < len(left):
        movable = movable[:-1]  # what follows may refer to the last
    return [point for point in movable if point.side == side != 0] or [left[0]]


def _join(last: Point | None, side: int, point: Point) -> str:
    """Give the key of the joins that may lead to a point."""
    if not (last and point.repair) or (_has_a_link(point) and not point.turns):
        return "plain"
    if point.kind == "contrast":
        return "contrast"
    if point.turns or (last.repair and side * point.side < 0):
        return "but" if last.repair else "however"
    is_alike = last.side == point.side or last.kind == point.kind == "judgement"
    return (
        "and" if last.is_statement and point.is_statement and is_alike and not _has_a_link(last) else "plain"
    )


def _has_a_link(point: Point) -> bool:
    return bool(re.search(r"\b(?:but|though|however|also)\b|\btoo$", point.typed, re.IGNORECASE))
