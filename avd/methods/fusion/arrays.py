"""Names for the kinds of array that `fusion` passes around."""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Hashes = NDArray[np.uint32]
LongHashes = NDArray[np.uint64]
Vectors = NDArray[np.float32]
Figures = NDArray[np.float64]
