"""Lets in only the person who started the app, and only from the app's own pages."""

import secrets
from hmac import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src data:; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; script-src 'self' {report_script}; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int, report_script: str) -> None:
        self._app, self._token = app, secrets.token_urlsafe(24)
        self.address = f"http://{HOST}:{port}/?token={self._token}"
        self._hosts = (f"{HOST}:{port}", f"localhost:{port}")
        self._cookie = f"sumgate-{port}"  # cookies know no ports
        self._headers = {k: v.format(report_script=report_script) for k, v in _HEADERS.items()}

    def _is_token(self, given: str | None) -> bool:
        return compare_digest((given or "").encode(errors="replace"), self._token.encode())

    def _refusal(self, request: Request, *, has_token: bool) -> str | None:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        if host not in self._hosts:
            return "This address is not the app's own."
        # A browser sends the cookie by itself, so with that alone a change must show its origin.
        needs_origin = request.method not in ("GET", "HEAD") and not has_token
        if origin != f"http://{host}" and (origin is not None or needs_origin):
            return "This request did not come from the app's own pages."
        if not (has_token or self._is_token(request.cookies.get(self._cookie))):
            return "The token is missing or wrong. Open the address that `sumgate review` printed."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        has_token = self._is_token(request.query_params.get("token"))
        refusal = self._refusal(request, has_token=has_token)

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers)
                if has_token and not refusal:
                    cookie = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, sending)
