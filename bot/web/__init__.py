"""The server's pages."""

from aiohttp import web

from bot.service.routes import Routes
from bot.service.runtime import Runtime


def make_app(runtime: Runtime) -> web.Application:
    app = web.Application()
    app.add_routes(Routes(runtime).table())
    return app


def greeting(app: web.Application, address: str) -> str:
    """What to tell whoever started the server."""
    return f"stacktriage is listening on {address}"
