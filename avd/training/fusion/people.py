"""Who wrote what, as far as labelled problems tell."""

from collections.abc import Sequence

from avd.documents.document import Document
from avd.methods.interface import Problem


def people_of(problems: Sequence[Problem], labels: Sequence[bool]) -> dict[str, list[Document]]:
    """Each person's documents, under the lowest of their digests.

    A problem's known documents and a true unknown are by one person, and so are two such sets that
    share a document.
    """
    leaders: dict[str, str] = {}
    documents: dict[str, Document] = {}

    def leader(digest: str) -> str:
        while leaders.setdefault(digest, digest) != digest:
            leaders[digest] = digest = leaders[leaders[digest]]
        return digest

    for problem, same in zip(problems, labels, strict=True):
        documents |= {each.digest: each for each in (*problem.known, problem.unknown)}
        linked = {leader(each.digest) for each in problem.known + (problem.unknown,) * bool(same)}
        leaders |= dict.fromkeys(linked, min(linked))
    people: dict[str, list[Document]] = {}
    for digest in sorted(documents):
        people.setdefault(leader(digest), []).append(documents[digest])
    return people
