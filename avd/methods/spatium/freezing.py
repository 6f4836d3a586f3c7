"""What one result needs of its reference, to be checked after the folder has changed."""

import numpy as np

from avd.features.phrases import Sketches
from avd.methods.interface import Parameters, Problem, Reference, Verifier
from avd.methods.spatium.impostors import Impostors, gather_impostors
from avd.methods.spatium.method import SpatiumVerifier
from avd.methods.spatium.terms import select_terms
from avd.options import Options


def freeze(
    parameters: Parameters, reference: Reference, problem: Problem, options: Options
) -> Parameters:
    """The eligible impostors' counts of this unknown's terms: nobody's name, and no text."""
    impostors = gather_impostors(reference, parameters)
    selected = select_terms([problem], options.spatium.terms)
    [eligible] = impostors.eligible([problem], selected, options.spatium)
    terms = np.append(selected.key, impostors.terms[-1])
    arrays = {"terms": terms, "counts": impostors.counts[impostors.rows(terms)][:, eligible]}
    for name in ("lengths", "documents", "kinds", "seeds"):
        arrays[name] = getattr(impostors, name)[eligible]
    return Parameters(arrays=arrays)


def thaw(parameters: Parameters, frozen: Parameters, options: Options) -> Verifier:
    """A verifier that answers the frozen problem as its whole reference did."""
    impostors = Impostors(**frozen.arrays, holders={}, sketches=Sketches())
    return SpatiumVerifier(impostors, parameters.values["slopes"], options.spatium)
