import pytest

from bot.duplicates import words_of
from bot.duplicates.words import MOST_CHARACTERS, MOST_WORDS, distinct
from tests.duplicates.issues import CART, issue, panic, verdicts


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Cart.Total() fails; cart_id is nil, NIL!", ["cart", "total", "fails", "cart_id", "is", "nil"]),
        ("at 0xc000123456, port 8080, commit f39c1a7e52d0 in utf8", ["at", "port", "commit", "in", "utf8"]),
        ("“Größe” pru\u0308fen…", ["größe", "prüfen"]),
        ("启动时崩溃，app退出", ["启动", "动时", "时崩", "崩溃", "app", "退出"]),
        ("lone\ud800surrogate\x00nul " + "x" * 61, ["lone", "surrogate", "nul"]),
    ],
    ids=["code", "numbers", "accents", "no spaces", "debris"],
)
def test_text_is_cut_into_words_that_two_reports_could_share(text, words):
    assert distinct(text, 10) == words


@pytest.mark.parametrize("padding", [0, MOST_CHARACTERS - 25], ids=["early", "across the cut"])
def test_no_secret_is_among_the_stored_words(padding):
    body = f"{' ' * padding}password: 'opensesame and more'\n{panic(*CART)}"
    findings = verdicts(issue(1, body, "Fails with token=letmein"))[0].findings
    stored = words_of(findings.thread, findings.crashes) + findings.report(0).to_json()
    assert "password" in stored
    assert "opensesame" not in stored
    assert "letmein" not in stored


def test_a_report_can_be_made_again_from_its_bounded_words():
    findings = verdicts(issue(1, panic(*CART) + " ".join(f"word{n}" for n in range(5000))))[0].findings
    words = words_of(findings.thread, findings.crashes)
    assert len(words.split()) == MOST_WORDS
    assert findings.report(0, words) == findings.report(0)
