"""Problems, references and generated texts for the methods' tests."""

from hypothesis import strategies as st

from avd.documents.document import Document
from avd.methods.interface import Problem, Reference, ReferenceDocument
from avd.methods.registry import create_method
from avd.models.catalogue import load_model
from avd.options import Options
from avd.training.examples import Example
from tests.writers import text

WORDS = (
    "the The a of cat cats 42 it's x-ray Ο λόγος και ΚΑΙ это Это мир हिन्दी में है 我们 的 书 😀 "
    ". , ; ! ... ( ) ¿ 。"
)
mixed_texts = st.lists(
    st.tuples(st.sampled_from(WORDS.split()), st.sampled_from([" ", " ", " ", "", "\n", " \t "])),
    min_size=1,
    max_size=60,
).map(lambda parts: "".join(word + gap for word, gap in parts))


def document(content):
    return Document("text", content)


def problem_of(known, unknown):
    return Problem(tuple(map(document, known)), document(unknown))


def written(writer, unknown_writer, known=2, words=600):
    texts = [text(writer, seed, words) for seed in range(known)]
    return problem_of(texts, text(unknown_writer, 100 + writer, words))


def examples(count, words=300):
    """Alternately by the candidate and by an outsider."""
    return [
        Example(written(writer, writer + 1000 * (writer % 2), words=words), writer % 2 == 0)
        for writer in range(count)
    ]


def reference_of(sets, exclusive=False):
    entries = [
        ReferenceDocument(document(content), f"author {number}")
        for number, texts in enumerate(sets)
        for content in texts
    ]
    return Reference(tuple(sorted(entries, key=lambda entry: entry.document.digest)), exclusive)


def crowd(people=20, documents=2, first=500):
    return [[text(w, seed) for seed in range(documents)] for w in range(first, first + people)]


def verifier(name, reference=None, language="en", **options):
    method = create_method(name, load_model(language).parameters(name))
    return method.prepare(reference or Reference(), Options(method=name, **options))
