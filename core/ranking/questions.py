"""Which places to ask a new member about."""

import numpy as np

from core.ratings.arrays import Floats, Ints
from core.ratings.people import Party
from core.ratings.taste import Taste

_CANDIDATES = 200
_RECENT = 100  # of their ratings, to say what is already known of their taste


def worth_asking(taste: Taste, party: Party, among: Ints, visit_scores: Floats, count: int) -> Ints:
    """Each time, the place that most raises the chance of an answer times what an answer would teach.

    It teaches by how much it would narrow the ridge fit's doubt about all the candidates. `visit_scores`
    are log odds, one for each of `among`, which holds no place that the one diner of `party` has rated.
    """
    traits = taste.traits
    branches = traits.sizes[traits.chains[among]]
    odds = visit_scores + np.log(branches) / 2 + 0.1 * (traits.cuisines.lengths[among] > 0)
    order = np.argsort(-odds, kind="stable")
    _, firsts = np.unique(traits.chains[among[order]], return_index=True)  # one branch speaks for a chain
    leading = order[np.sort(firsts)[:_CANDIDATES]]
    chances = np.exp((odds[leading] - odds.max()) / 2)

    vectors = taste.vectors.take(np.append(among[leading], party.own.stars.columns[-_RECENT:]))
    matrix = vectors.matrix(vectors.columns.max() + 1)
    doubt, size = (matrix @ matrix.T).toarray(), len(leading)

    def answer(at: int) -> None:
        doubt[:] -= np.outer(doubt[at], doubt[at]) / (doubt[at, at] + 1)

    for at in range(size, len(doubt)):
        answer(at)
    picks = []
    for _ in range(min(count, size)):
        taught = (doubt[:size, :size] ** 2).sum(axis=1) / (doubt.diagonal()[:size] + 1)
        picks.append(int(np.argmax(np.where(chances >= 0, chances * taught, -1))))
        chances[picks[-1]] = -1
        answer(picks[-1])
    asked = leading[picks]
    return among[np.append(asked, order[~np.isin(order, asked)])[:count]]
