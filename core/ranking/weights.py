"""Every hand-set figure that orders a list or a ballot.

Those marked "simulated" were chosen with `python -m benchmarks.fairness --seed 100`. Those marked "tuned"
were chosen on `benchmarks/request_sets/situations.toml`, and those marked "played" with
`python -m benchmarks.outings` on Brussels and Amsterdam. No search lies behind the others.
"""

from enum import Enum, unique

import numpy as np
from numpy.typing import ArrayLike

from core.ranking.terms import Terms


@unique
class Weight(Enum):
    """Each row is a term: the stars that it adds to a score, and the unit that they are added for.

    `Weight.WANTED(amounts)` gives the term for some places, from each one's amount in that unit.
    """

    # Distance. The scales are below the table.
    DISTANCE_FROM_SPOT = -0.6, "ln(1 + (km / scale)²) from where the request says"
    DISTANCE_FROM_HOME = -0.25, "ln(1 + (km / scale)²) from home"  # gentler, since nobody asked for it
    OUTLYING = -1.0, "ln(km / scale) past the scale, on a ballot, unless liked or wanted"
    OUTLYING_ON_LIST = -0.3, "the same, on a list for someone with no home, no ratings and no spot or mood"
    LOCATION_UNKNOWN = -1.5, "no coordinates, where distance matters"
    NEAR_OWN_PLACES = 0.3, "√(the share of their rated places that lie near it)"

    # Doubt about a limit. A place that is known to break one is never listed.
    PRICE_DOUBT = -0.45, "-ln(the chance that it is within their budget)"  # 0.05 stars at 90%, 1 at 10%
    # In its stead: whoever types "cheap" means it.
    FIRM_PRICE_DOUBT = -1.45, "-ln(the chance that it has the price)"
    # Played. It is added to PRICE_DOUBT, since the firm one would leave a group little but kebab.
    BUDGET_DOUBT = -0.7, "-ln(that chance, over the chance that is likely enough), for a group's budget"
    DIET_DOUBT = -0.6, "-ln(the chance that it suits a diet)"
    HOURS_DOUBT = -0.45, "-ln(the chance that it is open)"
    SHUT_TODAY = -1.2, "shut for the rest of the day, on a list that names no time"
    # Known fits come before guesses: these outweigh variety, and what good places' forecasts differ by.
    UNLISTED = -1.5, "a feature or diet that was asked for, and that its listing does not give"
    MUST_ASK = -2.5, "a diet that is never guessed, such as halal, and that its listing does not give"

    # The request. Each of these is 0 at the place that matches it best.
    FOOD_MATCH = 2.5, "ln(its match with the foods that are wanted, over the best match)"
    POOR_MATCH = -3.0, "a match under `GOOD_MATCH`"  # so that a known match comes before a guess
    AVOIDED = -5.0, "-ln(1 - how likely it is to have something refused)"
    MOOD = 2.0, "how surely it is listed, named or praised for another wish, less the surest"
    PRAISED_FEATURE = 1.5, "how much its reviews praise a feature that was asked for"  # it undoes UNLISTED
    # Tuned. A place that is best for the request's need gains 3 stars on one that is nothing special.
    MEANING = 12.0, "how well it fits the meaning of the request, less the best fit"

    # What they and their friends know, on a list. Each outweighs what guesses differ by.
    TOLD = 2.0, "a tip or a note of theirs that has the words, unless they gave it 3 stars or fewer"
    LOVED = 1.0, "a fit for the food, with 4 stars or more from them or else from their friends on average"
    LOVED_UNASKED = 0.3, "the same, on a list that names no food"  # a good forecast can still beat it

    # One diner's taste, from what they have written. Doubt about a limit must be able to outweigh it.
    OWN_WORDS = 2.0, "its match with their notes and reviews, from 0 to 1 for the best"

    # One diner's taste, on top of the forecast, where no ranker has been learned.
    OWN_CUISINES = 0.3, "tanh(their liking for its cuisines)"  # says little of stars, much of where they go
    HAS_CUISINE = 0.01, "a listed cuisine"  # breaks a first day's ties
    LIKES = 0.15, "ln(1 + the ratings of 4 or more)"
    PUBLISHED_RATINGS = 0.05, "ln(1 + the ratings behind its published average)"
    # Without it a first list is all tasting menus, which few want on an ordinary evening.
    TOO_GRAND = -0.08, "famous or $$$$, unless they have liked such a place"
    WANTED = 0.75, "√(the share of the diners who have it on their want-to-try list)"

    # One diner's taste, where a ranker has been learned.
    WOULD_GO = 1 / 6, "the log odds that they would go and like it"
    LIKED_CUISINE = 0.75, "the stars that their liking for its cuisine adds to the forecast"
    # It costs about 5% of NDCG, and raises the stars given to listed places by about 0.12.
    POOR_FORECAST = -0.92, "the stars that the forecast falls short of good, times the trust in it"

    # The kind of place, for the meal. What was asked for outright is not held against it.
    SNACKS_ONLY = -0.5, "a stall or coffee shop, on a list that asks for nothing of the kind"
    DEAR_UNASKED = -0.2, "the chance of $$$ or more, on such a list"
    BRAND = -0.25, "a branch of a brand, for an outing"
    UNDESCRIBED = -0.15, "no listed cuisine, so nothing to vote on"
    DEAR_AT_DINNER = -0.8, "the chance of $$$ or more, at an ordinary dinner"
    DEAR_BY_DAY = -1.1, "the chance of $$$ or more, at any other ordinary meal"
    AT_THE_SUM = 1.5, "the chance of the band of a large sum that an outing names, such as €60"
    BREAKFAST_PLACE = 0.7, "a place for breakfast, in the morning"
    STALL_AT_DINNER = -1.0, "nowhere to sit, at dinner"
    COUNTER_ON_WEEKDAY = -0.5, "counter service, at dinner from Monday to Thursday"
    COUNTER_AT_WEEKEND = -0.9, "counter service, at dinner from Friday to Sunday"
    COUNTER_ON_BUDGET = -0.4, "counter service, at dinner with someone on $"  # the surest to be cheap. Played
    CAFE_AT_DINNER = -0.4, "a place for the daytime, at dinner"

    # A group, on top of the weighted average of its forecasts.
    MISERY = -5.0, "a forecast under `MISERY_STARS` for anyone"  # so that it comes after all the others
    STATED_CUISINE = 0.3, "the weighted share of the group who say that they like its cuisine"  # simulated
    # Where all have been and liked it, what the map leaves in doubt is no reason against it.
    KNOWN_GOOD = 1.0, "the stars that it is behind the best tenth's boost, if everyone gave it 4 or more"
    FIRST_OF_ROLE = 0.6, "the ballot's first favourite, first wanted place or first new place"

    # Earlier ballots. The first three fade by `BALLOT_DECAY`.
    IGNORED_BEFORE = -1.0, "a ballot on which it got no vote while others did"
    BACKED_BEFORE = -0.1, "a ballot on which it got a vote and lost"
    CUISINE_OFFERED_BEFORE = -0.12, "a place of its cuisine on a ballot, if it is untried and unwanted"
    OFFERED_AGAIN = -3.0, "a place from an earlier ballot, past `MOST_OFFERED_AGAIN` of them"
    UNJUDGED_BEFORE = (
        -3.0,
        "a place from the last ballot, if nobody voted",
    )  # only the best comes straight back

    # Variety, against the entries just above it.
    SAME_FOOD = -0.2, "an entry with the same food"  # simulated
    TOO_MANY_ALIKE = -1.0, "one too many with the same food"  # or a small budget gets five kebab shops
    OVER_QUOTA = -4.0, "one dear place or counter too many, on a ballot"
    SAME_CHAIN = -20.0, "another branch of its chain"  # so that it waits while anything else is left

    def __init__(self, stars: float, unit: str) -> None:
        self.stars, self.unit = stars, unit

    def __call__(self, amounts: ArrayLike) -> Terms:
        return Terms({self.name.lower(): np.multiply(amounts, self.stars, dtype=np.float32)})

    def waived(self, terms: Terms, where: ArrayLike) -> Terms:
        """Take this term off some of the places."""
        name = self.name.lower()
        return terms + Terms({name: np.where(where, -terms.stars[name], 0)}) if name in terms.stars else terms


# A distance's scale takes in this many places that fit, so "near" is nearer where places stand close.
SPOT_SCALE_PLACES, SPOT_SCALE_LEAST_KM = 10, 0.3
HOME_SCALE_PLACES, HOME_SCALE_LEAST_KM = 40, 2.0
OUTLYING_SCALE_SHARE, OUTLYING_SCALE_LEAST_KM = 0.5, 2.0  # this scale takes in a share of all the places
OWN_PLACES_KM = 5.0  # what counts as near, for `NEAR_OWN_PLACES`

LEAST_PRICE_CHANCE = 0.05  # for a firm price: below it, one guess is no better than another
LIKELY_ENOUGH = 4.0  # times the median place's chance of being within a group's budget. Played
UNKNOWN_HOURS_CHANCE = 0.8  # times the share of the other places that are open then
KNOWN_GOOD_IF_ASKED = 0.6  # the most stars of `KNOWN_GOOD` where a food, mood or spot was asked for

# How well a place matches a wish, from 0 to 1.
HALF_STRENGTH_SHARE = 0.05  # the excess share of reviews at which a rare word has a strength of a half
REVIEW_DAMPING = 10  # reviews without the word, added to each place's, so that two of three count for little
PRAISE_DISCOUNT = 0.8  # reviews taken off each count of praise, since one proves little
LISTED_STRENGTH = 0.6  # of a listed fact at a place with no reviews. Reviews cut it to a third
OFF_LISTING_PRAISE = 0.5  # the worth of praise for a cuisine that the place is not listed under
ADJECTIVE_SHARE = 0.5  # how much a word counts that is no food or cuisine, beside 1 for those
MISSING_FLOOR = 0.1  # what is left of a place's match for a wish that it lacks
GOOD_MATCH = 0.55  # of the best match
MEANING_BESIDE_FACTS = 0.3  # how much meaning counts beside a spot or a diet, or for features alone

# How well a place fits the meaning of a request: the shares of its needs' grades and of two cosines. Tuning
# gave needs a little more, but model-written labels favour a model-written table.
BY_NEEDS, BY_LISTING, BY_SENTENCES = 0.25, 0.2, 0.2
FEEDBACK_WEIGHT, FEEDBACK_TEMPERATURE = 0.3, 0.04  # how the closest sentences lift their like. Tuned
NEED_GRADES = {"best": 1.0, "good": 0.5, "poor": -0.5}  # for the lists of tags in `needs.toml`
GRADE_INHERITED = 0.8  # by a tag from its parent
GENERIC_DIRECTIONS = 4  # of the encoder's, left out as what any request says. Tuned
NEED_SMOOTHING, NEED_TEMPERATURE = 0.6, 0.045  # an example's pull to its need's centre; of its vote. Tuned

GOOD_MARGIN = 0.7  # stars above the mean at which a forecast is good
LEAST_TRUST, TRUST_DAMPING = 0.11, 25  # in a newcomer's forecast; the ratings that take it halfway to 1
USUAL_LOW_SHARE, LOW_SHARE_SCALES = 0.25, (0.4, 1.2)  # trust is scaled by the share of low ratings over this

PAGE, CHAIN_GAP = 5, 10  # entries among which food should vary; entries from one branch to the next
SHARED_DISHES = 2  # typical dishes in common, from which two cuisines count as the same food
MOST_ALIKE_ON_LIST, MOST_ALIKE_ON_BALLOT = 3, 2  # entries on a page
BALLOT_DECAY = 0.8  # how much of an earlier ballot counts one ballot later
MOST_OFFERED_AGAIN = 2  # places on a ballot, as are the next
MOST_SPECIAL, MOST_COUNTERS, MOST_COUNTERS_AT_DINNER = 1, 2, 1

# How much each attendee counts. All simulated.
MISERY_STARS = 2.5
MAX_ATTENDEE_WEIGHT = 6.0  # nobody counts for more than this many of anyone else
OWED_SCALE = 2.0  # stars owed that multiply an attendee's weight by e
OWED_DECAY = 0.99  # how much of a shortfall is still owed one outing later
BEST_FORECAST_SHARE = 0.4  # of "their best place"; the rest is 5 stars, as best forecasts vary too much
RATING_SHARE = 0.5  # of what they got; the rest is the forecast, as one meal is partly luck
