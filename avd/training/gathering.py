"""The labelled problems in a user's folders, by language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.reading import read_document, read_exclusion
from avd.engine.items import detect_language
from avd.engine.languages import UNDETECTED, language_name, language_of
from avd.engine.screening import FEWEST_WORDS
from avd.errors import AvdError
from avd.evaluation.labelled import Warn, problem_items, read_labels, read_problem
from avd.folders.corpus import scan_corpus
from avd.folders.labels import require_labels
from avd.folders.layout import Layout, some
from avd.folders.scan import scan_folder
from avd.options import Options
from avd.training.examples import Example, draw_examples

# More drawn problems than this would repeat the corpus and barely move the parameters.
_MOST_DRAWN = 1000
# Users' documents are like their future unknowns, so only book-length ones are cut.
_PASSAGE_WORDS = 2500


def gather_examples(
    folders: Sequence[Path], options: Options, warn: Warn
) -> dict[str, list[Example]]:
    """Problems with a truth file are taken as they are; from an author corpus, they are drawn.

    Whatever cannot be used is named through `warn`. A problem that is given twice counts once.
    """
    found: dict[str, dict[object, Example]] = defaultdict(dict)
    for folder in folders:
        layout = scan_folder(folder)
        exclusion = read_exclusion([*options.exclude, *layout.exclude])
        labelled = layout.truth or layout.problems or layout.pairs
        read = _labelled if labelled else _drawn
        for language, example in read(layout, exclusion, options.language, warn):
            problem = example.problem
            key = frozenset(known.digest for known in problem.known), problem.unknown.digest
            if found[language].setdefault(key, example).same != example.same:
                raise AvdError(
                    "repeated_id",
                    f"{problem.unknown.name} is labelled both Y and N against the same known "
                    "documents. Correct the truth file.",
                )
    if undetected := found.pop(UNDETECTED, None):
        names = some([example.problem.unknown.name for example in undetected.values()], 3)
        warn(f"Left out, in no language that could be detected (give --language): {names}")
    return {language: list(found[language].values()) for language in sorted(found)}


def _labelled(
    layout: Layout, exclusion: Exclusion | None, language: str | None, warn: Warn
) -> Iterator[tuple[str, Example]]:
    truth = read_labels(layout)
    items = dict(problem_items(layout))
    if not items:
        raise layout.no_problems()
    for key, same in require_labels(truth, items, layout.truth[0]).items():
        try:
            problem = read_problem(items[key], exclusion)
        except AvdError as error:
            warn(f"Left out {key}: {error.message}")
            continue
        code, known = language or detect_language(problem), problem.known
        if not language:
            known = tuple(one for one in known if language_of(one) in (code, UNDETECTED))
        if not known:
            warn(f"Left out {key}: no known document is in {language_name(code)}.")
        elif min(problem.unknown.words, sum(one.words for one in known)) < FEWEST_WORDS:
            warn(f"Left out {key}: one side has fewer than {FEWEST_WORDS} words.")
        else:
            yield code, Example(replace(problem, known=known), same)


def _drawn(
    layout: Layout, exclusion: Exclusion | None, language: str | None, warn: Warn
) -> Iterator[tuple[str, Example]]:
    corpora: dict[str, dict[str, list[Document]]] = defaultdict(lambda: defaultdict(list))
    for author, paths in scan_corpus(layout.root).items():
        for path in paths:
            try:
                document = read_document(path, exclusion)
            except AvdError as error:
                warn(f"Left out {error.message}")
                continue
            if document.words < FEWEST_WORDS:
                warn(f"Left out {document.name}: it has fewer than {FEWEST_WORDS} words.")
            else:
                corpora[language or language_of(document)][author].append(document)
    for code, corpus in corpora.items():
        examples = draw_examples(corpus, _MOST_DRAWN, _PASSAGE_WORDS)
        if not examples:
            names = some([one.name for documents in corpus.values() for one in documents], 3)
            warn(
                f"Left out, in {language_name(code)}: {names}. A corpus is laid out as "
                "FOLDER/AUTHOR/DOCUMENT, and needs several authors with two documents or more."
            )
        yield from ((code, example) for example in examples)
