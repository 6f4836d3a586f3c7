"""Settings for a process that does nothing but score. The library leaves its host alone."""

import os

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def tune_process() -> None:
    """Call it before numpy is imported."""
    import ctypes
    import platform

    # The matrices are small, and a pool of BLAS threads would only spin or crowd out the workers.
    os.environ.update(OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    if platform.libc_ver()[0] == "glibc":
        # Left to itself, glibc returns a problem's small arrays to the kernel, which costs a
        # seventh of a request, and keeps a reference's large ones, in a heap for each thread.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_TRIM_THRESHOLD, 16 << 20)
        mallopt(_MMAP_THRESHOLD, 8 << 20)
        mallopt(_ARENA_MAX, 1)
