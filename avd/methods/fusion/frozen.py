"""What one result needs of its reference, to be checked after the folder has changed."""

from dataclasses import replace

import numpy as np

from avd.methods.fusion.evidence import gather_cohort
from avd.methods.fusion.method import Fusion, FusionVerifier
from avd.methods.fusion.profiles import pack_profiles, unpack_profiles
from avd.methods.fusion.texts import Texts
from avd.methods.fusion.views import SLOTS, Lexicon
from avd.methods.interface import Parameters, Problem, Reference, Verifier
from avd.options import Options


def freeze(
    parameters: Parameters, reference: Reference, problem: Problem, options: Options
) -> Parameters:
    """Counts of common features, hashed: nobody's name, and no text."""
    method = Fusion(parameters)
    lexicon, profiles = method.read(reference)
    arrays = {"lexicon": lexicon.hashes}
    if cohort := gather_cohort(method.background, profiles):
        [eligible] = cohort.eligible([problem], Texts([problem], lexicon, cohort.columns))
        used = np.zeros(SLOTS, bool)
        used[cohort.columns.slots] = True
        # Only whether a document is the person's own is kept: it takes the unknown's digest.
        kept = [
            replace(
                profile.restricted(used),
                digest="-" if free else problem.unknown.digest,
                sketch=profile.sketch[:0],
            )
            for profile, free in zip(profiles, eligible, strict=True)
        ]
        arrays |= pack_profiles(kept)
    return Parameters({"exclusive": reference.exclusive}, arrays)


def thaw(parameters: Parameters, frozen: Parameters, options: Options) -> Verifier:
    """A verifier that answers the frozen problem as its whole reference did."""
    lexicon, profiles = Lexicon(frozen.arrays["lexicon"]), unpack_profiles(frozen.arrays)
    return FusionVerifier(
        Fusion(parameters), lexicon, profiles, frozen.values["exclusive"], options.band
    )
