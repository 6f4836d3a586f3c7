"""Features and weights for a reference's kind of text: the model's, corrected by the reference."""

from collections.abc import Sequence

import numpy as np

from avd.features.runs import count_runs
from avd.methods.fusion.arrays import Hashes, Indices, Vectors
from avd.methods.fusion.background import Vocabulary
from avd.methods.fusion.profiles import Profile, holders
from avd.methods.fusion.space import Habits, Space, log_spread
from avd.methods.fusion.views import VIEW_BITS, VIEWS

# A feature joins the model's if this many documents hold it: more than one problem brings.
_FEWEST_HOLDERS = 6
# The documents, and the repeated authors, at which the reference counts as much as the model.
_HALF_TRUST, _HALF_TRUST_IN_STABILITY = 20, 150
_USUAL_STABILITY = 0.06


def commonest_slots(share: Indices | Vectors, fewest: float) -> Hashes:
    """Each view's most widespread slots, as many as it keeps, in order."""
    chosen = []
    for number, view in enumerate(VIEWS):
        ours = share[number << VIEW_BITS : (number + 1) << VIEW_BITS]
        found = (ours >= fewest).nonzero()[0]
        best = found[np.argsort(-ours[found], kind="stable")[: view.size]]
        chosen.append(np.sort(best) + (number << VIEW_BITS))
    return np.concatenate(chosen).astype(np.uint32)


def widen(vocabulary: Vocabulary, profiles: Sequence[Profile]) -> Hashes:
    """The model's slots, and those that are common in the profiles."""
    slots = np.append(vocabulary.slots, commonest_slots(holders(profiles), _FEWEST_HOLDERS))
    return count_runs(np.sort(slots))[0].astype(np.uint32, copy=False)


def adapt_space(
    vocabulary: Vocabulary, slots: Hashes, habits: Habits, documents: int
) -> tuple[Space, Vectors]:
    """The space and each feature's stability, given the `habits` of so many `documents`."""
    places = slots.searchsorted(vocabulary.slots)

    def general(ours: Vectors, otherwise: Vectors) -> Vectors:
        otherwise[places] = ours
        return otherwise

    # A feature that the model lacks is taken to be rarer in the language than it is here.
    rate = general(vocabulary.rate, habits.rate.copy())
    spread = general(vocabulary.spread, 0.75 * habits.spread)
    drift = general(vocabulary.drift, 0.3 * habits.spread)
    stability = general(vocabulary.stability, np.full_like(rate, _USUAL_STABILITY))

    trust = documents / (documents + _HALF_TRUST)
    local_rate = np.square(trust * np.sqrt(habits.rate) + (1 - trust) * np.sqrt(rate))
    local_spread = np.sqrt(trust * np.square(habits.spread) + (1 - trust) * np.square(spread))
    local_stability = habits.stability * (
        habits.repeats / (habits.repeats + _HALF_TRUST_IN_STABILITY)
    )
    log_weights = (
        5.5 * stability
        + 5 * local_stability
        - 0.65 * log_spread(spread)
        - 0.65 * log_spread(local_spread)
        - 0.27 * log_spread(drift)
        - 0.15 * np.log(1000 * local_rate + 0.05)
    )
    return Space(slots, local_rate, log_weights), stability + local_stability
