"""Seeded texts and workspaces by synthetic English writers.

A writer is a number. It fixes the rates of function words, punctuation and sentence shapes; the
topic's words come with the text, so only style tells writers apart. The prose means nothing.
"""

import random
from pathlib import Path

_TOPICS = [
    "river bridge harbour ferry island tide shore boat village storm channel cargo rope lamp",
    "school teacher lesson pupil book question library essay term class answer desk paper rule",
    "garden orchard seed harvest hedge field farmer soil season fence barn market crop gate",
    "council budget street vote meeting report office tax plan committee town law letter mayor",
    "kitchen bread oven recipe table dinner cook pan guest flour supper knife plate shop",
    "engine train station driver ticket journey signal track wheel road factory clock map tool",
]
_HABITS = {
    "opener": "however,|and|but|so|indeed,|well,|of course|then|yet|perhaps|in fact,|still,|now"
    "|anyway,|moreover,|after all,|at last|for example,|sometimes|therefore",
    "pronoun": "I|we|you|they|he|she|it|one|nobody|everyone|people|someone",
    "determiner": "the|a|this|that|my|our|their|every|some|his|her|any|each|no|your|another",
    "auxiliary": "would|could|will|must|might|can't|didn't|did not|should|may|shall|won't|cannot"
    "|had to|used to|ought to",
    "adverb": "really|just|quite|rather|never|always|often|hardly|certainly|simply|probably|also"
    "|only|even|seldom|actually",
    "preposition": "of|in|on|upon|with|for|by|from|at|about|within|among|towards|over|into|without"
    "|through|under",
    "link": ", and| and|, but| but|;| because|, although|, so|, while| when|:| - and|, for| if"
    "|; yet| since|, though| until",
    "end": ".|.|.|.|.|.|!|?|...",
    "adjective": "old|new|good|small|great|long|little|strange|whole|early|different|important"
    "|quiet|large|poor|nice|usual|careful",
}
_VERBS = (
    "find|keep|leave|watch|change|follow|need|like|open|remember|move|reach|want|visit|help|show"
    "|hold|use|call|start|explain|consider|notice|finish"
)
_PLAIN_VERBS = "saw|found|made|took|had|kept|knew|left|brought|liked|was near|wanted|gave up|got"


class _Writer:
    def __init__(self, writer: int, seed: int) -> None:
        habits = random.Random(f"writer {writer}")
        self.choices = {kind: words.split("|") for kind, words in _HABITS.items()}
        self.weights = {
            kind: [habits.gammavariate(0.5, 1) + 0.01 for _ in words]
            for kind, words in self.choices.items()
        }
        self.weights["determiner"][0] += 3
        self.weights["end"][0] += 3
        self.rates = {kind: habits.uniform(0.05, 0.6) for kind in _HABITS}
        self.random = random.Random(f"text {writer} {seed}")
        self.nouns = self.random.choice(_TOPICS).split()

    def pick(self, kind: str) -> str:
        return self.random.choices(self.choices[kind], self.weights[kind])[0]

    def tends_to(self, kind: str) -> bool:
        return self.random.random() < self.rates[kind]

    def maybe(self, kind: str) -> list[str]:
        return [self.pick(kind)] if self.tends_to(kind) else []

    def noun_phrase(self) -> list[str]:
        words = [self.pick("determiner"), *self.maybe("adjective"), self.random.choice(self.nouns)]
        if self.tends_to("preposition"):
            words += [self.pick("preposition"), *self.noun_phrase()]
        return words

    def clause(self) -> str:
        subject = self.maybe("pronoun") or self.noun_phrase()
        auxiliary = self.maybe("auxiliary")
        verb = self.random.choice((_VERBS if auxiliary else _PLAIN_VERBS).split("|"))
        return " ".join([*subject, *auxiliary, *self.maybe("adverb"), verb, *self.noun_phrase()])

    def sentence(self) -> str:
        body = " ".join([*self.maybe("opener"), self.clause()])
        while self.tends_to("link"):
            body += f"{self.pick('link')} {self.clause()}"
        return body[0].upper() + body[1:] + self.pick("end")


def text(writer: int, seed: int = 0, words: int = 600) -> str:
    """Whole sentences in paragraphs, `words` long or a little more. Another seed, another text."""
    author = _Writer(writer, seed)
    parts = []
    while words > 0:
        sentence = author.sentence()
        words -= len(sentence.split())
        parts += [sentence, "\n\n" if author.random.random() < 0.15 else " "]
    return "".join(parts[:-1]) + "\n"


def write(path: Path, content: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8")
    return path


def _unknown(writer: int, words: int) -> tuple[str, bool]:
    """Even writers wrote their own unknown; an outsider wrote each odd one's."""
    same = writer % 2 == 0
    return text(writer if same else 1_000_000 + writer, 100, words), same


def pan_workspace(
    folder: Path, problems: int = 6, known: int = 2, words: int = 600, first: int = 0
) -> dict[str, bool]:
    """Write `EN001/known01.txt`, `unknown.txt`... and `truth.txt`; return id -> same author.

    The writers are `first`, `first + 1`...; with the default, EN001 is Y, EN002 is N, and so on.
    """
    truth = {}
    for index, writer in enumerate(range(first, first + problems), 1):
        name = f"EN{index:03}"
        for seed in range(known):
            write(folder / name / f"known{seed + 1:02}.txt", text(writer, seed, words))
        unknown, truth[name] = _unknown(writer, words)
        write(folder / name / "unknown.txt", unknown)
    lines = [f"{name} {'Y' if same else 'N'}\n" for name, same in truth.items()]
    write(folder / "truth.txt", "".join(lines))
    return truth


def people_workspace(
    folder: Path, people: int = 6, known: int = 2, words: int = 600
) -> dict[str, bool]:
    """Write `writer-00/known/1.txt`... and `unknown/essay.txt`; return person -> same author."""
    truth = {}
    for writer in range(people):
        name = f"writer-{writer:02}"
        for seed in range(known):
            write(folder / name / "known" / f"{seed + 1}.txt", text(writer, seed, words))
        unknown, truth[name] = _unknown(writer, words)
        write(folder / name / "unknown" / "essay.txt", unknown)
    return truth


def corpus(
    folder: Path, authors: int = 10, documents: int = 3, words: int = 600, first: int = 500
) -> Path:
    """Write `author-500/1.txt`..., by writers whom the workspaces above do not use."""
    for writer in range(first, first + authors):
        for seed in range(documents):
            write(folder / f"author-{writer}" / f"{seed + 1}.txt", text(writer, seed, words))
    return folder
