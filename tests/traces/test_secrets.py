import pytest

from bot.traces import mask
from tests.traces.samples import FIXTURES, crashes, only_crash

VALUE = "Zq7" * 12


@pytest.mark.parametrize(
    "template",
    [
        "ghp_{}",
        "sk-proj-{}",
        "postgres://app:{}@db/app",
        "https://{}@example.com/kv.git",
        "app:{}@tcp(db:3306)/app",
        "Authorization: Basic {}",
        "sent Bearer {}",
        "DB_PASSWORD={} next",
        '{{"api_key": "{}"}}',
        '{{\\"client_secret\\":\\"{}\\"}}',
        'login (token=0x55d0 "{}")',
        "secret: {}",
        "--password {}",
        "GET /a?sig={}&b=1",
        "Cookie: session={}",
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}",
        "-----BEGIN PRIVATE KEY-----\n{0}\n{0}\n-----END PRIVATE KEY-----",
    ],
)
def test_a_secret_is_masked_once_and_for_all(template):
    masked = mask("the next token is fine; " * 30 + template.format(VALUE))
    assert "Zq7" not in masked
    assert "Zq7" not in mask(template.format(VALUE))
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "/usr/local/go/src/go/token/token.go:12 +0x1d",
        "token = next(tokens)",
        "login(user, password=password)",
        "parse (token=0x55d0, key=0x0)",
        "SyntaxError: Unexpected token: punc",
        "at load (http://localhost:3000/node_modules/@kv/core.js:1:2)",
    ],
)
def test_code_and_frames_are_left_alone(text):
    assert mask(text) == text


def test_no_part_of_a_crash_holds_a_secret():
    crash = only_crash(FIXTURES["go/nil-map"].replace("nil map", f"redis://:{VALUE}@cache"))
    assert crash.message == "assignment to entry in redis://:***@cache"
    assert VALUE not in repr(crash)
    assert crashes(crash.text) == [crash]
