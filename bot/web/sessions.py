"""Signed cookies. The key derives from the admin token, so all processes accept them and a new token ends them all."""

import hmac
import secrets
from dataclasses import dataclass, field

LIFETIME = 12 * 3600


def same(given: str, secret: str) -> bool:
    """In a time that tells nothing of the secret, not even its length."""
    one, other = (hmac.digest(b"compare", text.encode(errors="surrogatepass"), "sha256") for text in (given, secret))
    return hmac.compare_digest(one, other)


@dataclass(frozen=True, slots=True)
class Signer:
    token: str = field(repr=False)

    def new_session(self, now: float) -> str:
        claim = f"{int(now) + LIFETIME}.{secrets.token_urlsafe(16)}"
        return f"{claim}.{self._sign('session', claim)}"

    def accepts(self, session: str, now: float) -> bool:
        claim, _, signature = session.rpartition(".")
        return same(signature, self._sign("session", claim)) and now < int(claim.partition(".")[0])

    def csrf(self, cookie: str) -> str:
        """What a form must carry to show that it was served to the holder of this cookie."""
        return self._sign("csrf", cookie)

    def _sign(self, purpose: str, text: str) -> str:
        key, message = (part.encode(errors="surrogatepass") for part in (self.token, f"stacktriage {purpose} {text}"))
        return hmac.digest(key, message, "sha256").hex()
