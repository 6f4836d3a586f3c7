"""Print bitig's seconds a problem: `general_impostors.py FOLDER COUNT words|characters`.

It runs in bitig's environment, with bitig's defaults for the method and for either kind of
feature. The vocabulary and the pool of 100 impostors are made once and not timed; reading a
problem, counting its features and verifying it are.
"""

import sys
import time
from pathlib import Path

from bitig.corpus import Corpus, Document
from bitig.features import CharNgramExtractor, MFWExtractor
from bitig.forensic import GeneralImpostors

IMPOSTORS = 100


def corpus(paths):
    return Corpus([Document(str(path), path.read_text("utf-8")) for path in sorted(paths)])


problems = sorted(Path(sys.argv[1]).glob("*/"))
timed = problems[: int(sys.argv[2])]
extractor = {"words": MFWExtractor, "characters": CharNgramExtractor}[sys.argv[3]]()
pool = extractor.fit_transform(corpus(folder / "known01.txt" for folder in problems[-IMPOSTORS:]))
verifier = GeneralImpostors()
started = time.perf_counter()
for folder in timed:
    verifier.verify(
        questioned=extractor.transform(corpus(folder.glob("unknown*"))),
        known=extractor.transform(corpus(folder.glob("known*"))),
        impostors=pool,
    )
print((time.perf_counter() - started) / len(timed))
