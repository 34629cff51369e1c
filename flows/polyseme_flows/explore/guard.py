"""Who may ask. Any web page can make a browser send requests to loopback, so few are believed."""

import hmac
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

#: regl compiles its drawing commands to JavaScript, hence ``unsafe-eval``.
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; script-src 'self' 'unsafe-eval'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    tokens: Collection[str] = ()
    #: The names that it answers to, beside ``localhost``.
    hosts: Collection[str] = ()

    def refusal(self, path: str, headers: Headers) -> tuple[int, str] | None:
        """The status and the reason, unless the request may pass."""
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return 403, "this explorer does not go by that name. Start it with --allow-host NAME"
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return 403, "this explorer answers only its own page"
        if path.startswith("/api/") and self.tokens and not self._has_token(headers):
            return 401, "this explorer needs its token"
        return None

    def _is_ours(self, host: str) -> bool:
        """A stranger's name may be made to lead here. A bare address cannot be a stranger's."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            if name == "localhost" or name in map(str.lower, self.hosts):
                return True
            return ip_address(name).is_loopback or bool(self.tokens)
        return False

    def _has_token(self, headers: Headers) -> bool:
        given = headers.get("authorization", "").encode("latin-1")
        return any(hmac.compare_digest(given, f"Bearer {own}".encode()) for own in self.tokens)
