"""Plain, slow readings of the two papers, for the fast code to be checked against."""

import unicodedata
from collections import Counter
from itertools import combinations

UNSPACED = ("CJK ", "HIRAGANA", "KATAKANA", "THAI CHARACTER")


def tokens(text):
    """Runs of letters and digits, and other characters singly, each with its combining marks."""
    found, open_word, after_space = [], False, True
    for character in text:
        category = unicodedata.category(character)[0]
        if character.isspace():
            open_word, after_space = False, True
            continue
        lowered = character.lower()[0]
        if (category == "M" or character in "\u200c\u200d") and not after_space:
            found[-1] += lowered
            continue
        unspaced = category == "L" and unicodedata.name(character).startswith(UNSPACED)
        in_word = category in "LN" and not unspaced
        if in_word and open_word:
            found[-1] += lowered
        else:
            found.append(lowered)
        open_word, after_space = in_word, False
    return found


def rates(features):
    counts = Counter(features)
    total = counts.total()
    return {feature: count / total for feature, count in counts.items()}


def spatium_terms(unknown, most=200):
    return [term for term, count in Counter(tokens(unknown)).most_common(most) if count >= 2]


def spatium_distance(unknown, texts, most=200):
    own, other = rates(tokens(unknown)), rates(tokens(" ".join(texts)))
    return sum(abs(own[term] - other.get(term, 0)) for term in spatium_terms(unknown, most))


def spatium_ratio(unknown, known, rounds, most=200):
    """`rounds` holds each round's impostors, and an impostor is a list of texts."""
    nearest = [min(spatium_distance(unknown, one, most) for one in drawn) for drawn in rounds]
    return spatium_distance(unknown, known, most) / (sum(nearest) / len(nearest))


def grams(items, n):
    return [tuple(items[start : start + n]) for start in range(len(items) - n + 1)]


def eer_features(text, category, n, k):
    """Table 1."""
    words = text.split()
    match category:
        case "F1":
            return grams([c for c in text if unicodedata.category(c)[0] == "P"], n)
        case "F2":
            return grams(" ".join(words), n)
        case "F3":
            counts = Counter(words)
            frequent = dict(counts.most_common(max(1, len(counts) * n // 100)))
            return [word for word in words if word in frequent]
        case "F4":
            return [word[:k] for word in words]
        case "F5":
            return [word[-k:] for word in words]
        case "F6":
            return grams([word[:k] for word in words], n)
        case "F7":
            return grams([word[-k:] for word in words], n)
        case "F8":
            return [(word[:n], word[-k:]) for word in words]
    return [(first[-n:], second[:k]) for first, second in grams(words, 2)]


def eer_similarity(known, unknown, category, n, k):
    """Algorithm 4; None where a text has no features."""
    x, y = (rates(eer_features(text, category, n, k)) for text in (known, unknown))
    if not x or not y:
        return None
    return 1 / (1 + sum(abs(x.get(feature, 0) - y.get(feature, 0)) for feature in x | y))


def eer_threshold(yes, no):
    """Algorithm 5."""
    yes, no, length = sorted(yes), sorted(no), len(yes)
    i, j = 0, length - 1
    while i < length:
        if yes[i] == no[j]:
            return yes[i]
        if yes[i] > no[j]:
            if i == 0:
                return (yes[i] + no[j]) / 2
            return (min(yes[i], no[j + 1]) + max(yes[i - 1], no[j])) / 2
        i, j = i + 1, j - 1
    return (yes[i - 1] + no[j + 1]) / 2


def eer_vote(similarity, threshold):
    return None if similarity == threshold else similarity > threshold


def eer_models(columns, labels):
    """Algorithms 1 and 7, from each cell's similarities: the chosen cells, and the ensemble."""
    chosen = {}
    for cell, column in columns.items():
        yes = [similarity for similarity, same in zip(column, labels, strict=True) if same]
        no = [similarity for similarity, same in zip(column, labels, strict=True) if not same]
        threshold = eer_threshold(yes, no)
        votes = [eer_vote(similarity, threshold) for similarity in column]
        right = sum(vote == same for vote, same in zip(votes, labels, strict=True))
        if cell[0] not in chosen or right > chosen[cell[0]]["right"]:
            chosen[cell[0]] = {"cell": cell, "threshold": threshold, "right": right, "votes": votes}

    def right_by_majority(members):
        return sum(
            2 * sum(chosen[name]["votes"][row] == same for name in members) > len(members)
            for row, same in enumerate(labels)
        )

    ensembles = [members for size in (1, 3, 5, 7, 9) for members in combinations(chosen, size)]
    best = max(ensembles, key=right_by_majority)
    return chosen, best, right_by_majority(best)
