"""A result to decide on, and decisions on a real folder as avtui would make them."""

from avd.documents.reading import read_document
from avd.folders.scan import scan_folder
from avd.results import Result, Words
from avd.reviews.decisions import Subject
from avd.reviews.store import ReviewStore

RESULT = Result(
    verdict="different",
    probability=0.04,
    score=0.04,
    method="fusion",
    model="en@0123456789ab",
    reference="workspace@ba9876543210",
    language="en",
    words=Words(1200, 600, 0),
    warnings=(),
    log10_lr=-1.38,
    strength="moderate",
)


def decide(folder, problem_id, state=None, note=""):
    [problem] = [each for each in scan_folder(folder).problems if each.id == problem_id]
    known = tuple(read_document(path).digest for path in problem.known)
    subject = Subject(problem.id, problem.person, read_document(problem.unknown).digest, known)
    return ReviewStore().record(folder, subject, RESULT, state, note)
