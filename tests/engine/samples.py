"""Model-written passages in several languages, and a comparison of results."""

import msgspec
import pytest

METHODS = ["fusion", "spatium", "eer"]

PASSAGES = {
    "en": "The ferry leaves at seven, and those who miss it have to wait in the cold until the "
    "next one comes. I have never understood why the harbour has no shelter, although the council "
    "has promised one for years. Last winter we stood there for an hour, and nobody said a word.",
    "de": "Die Fähre legt um sieben ab, und wer sie verpasst, muss in der Kälte warten, bis die "
    "nächste kommt. Ich habe nie verstanden, warum es am Hafen kein Dach gibt, obwohl die Gemeinde "
    "seit Jahren eines verspricht. Im letzten Winter standen wir dort eine Stunde lang, und keiner "
    "sagte ein Wort.",
    "el": "Το πλοίο φεύγει στις επτά, και όσοι το χάνουν περιμένουν στο κρύο μέχρι να έρθει το "
    "επόμενο. Ποτέ δεν κατάλαβα γιατί το λιμάνι δεν έχει στέγαστρο, αν και ο δήμος το υπόσχεται "
    "εδώ και χρόνια. Τον περασμένο χειμώνα σταθήκαμε εκεί μία ώρα και κανείς δεν είπε λέξη.",
    "ru": "Паром уходит в семь, и тем, кто на него опоздал, приходится ждать на холоде, пока не "
    "придёт следующий. Я так и не понял, почему в порту нет навеса, хотя городской совет обещает "
    "его уже много лет. Прошлой зимой мы простояли там целый час, и никто не сказал ни слова.",
    "zh": "渡船七点开，错过的人只好在寒风里等下一班。我一直不明白码头为什么没有候船的棚子，"
    "虽然镇上已经答应了好几年。去年冬天我们在那里站了一个小时，谁也没有说一句话。",
}


def assert_equal(actual, expected):
    """Results are equal when their figures agree within 1e-5, and all else exactly."""
    actual, expected = (
        msgspec.json.decode(msgspec.json.encode(result)) for result in (actual, expected)
    )
    for figure in ("probability", "score", "value", "log10_lr", "posterior"):
        if figure in expected:
            expected[figure] = pytest.approx(expected[figure], abs=1e-5)
    assert actual == expected
