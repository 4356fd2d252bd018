"""A read-only HTTP server for the page's three files and for what changes."""

import contextlib
import ipaddress
import socket
import socketserver
import threading
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from trajsig_ros.errors import InputError

Route = tuple[str, Callable[[], bytes]]  # a content type, and what gives the body

_FILES = {
    "/": ("text/html; charset=utf-8", "page.html"),
    "/page.css": ("text/css; charset=utf-8", "page.css"),
    "/page.js": ("text/javascript; charset=utf-8", "page.js"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",  # no other site may embed the camera's image
    "X-Content-Type-Options": "nosniff",
}


class PageServer(socketserver.ThreadingTCPServer):
    """Serves from its own threads until `close`. An empty body is sent as 204 No Content."""

    allow_reuse_address = daemon_threads = True
    block_on_close = False

    def __init__(self, host: str, port: int, routes: Mapping[str, Route]) -> None:
        if not host:  # to a socket, that would mean every address
            raise InputError("web_host must be an address, such as 127.0.0.1 or 0.0.0.0")
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
            raise InputError(
                f"cannot serve the page on {host} port {port} ({error}): choose another web_host "
                "or web_port"
            ) from error
        folder = Path(__file__).parent
        files = {url: (kind, (folder / name).read_bytes) for url, (kind, name) in _FILES.items()}
        self.routes = {**files, **routes}
        address = ipaddress.ip_address(self.socket.getsockname()[0])
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower()}
        if not address.is_loopback:
            self._names |= {machine, f"{machine}.local"}
        shown = machine if address.is_unspecified else f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{self.server_address[1]}/"
        threading.Thread(target=self.serve_forever, args=(0.2,), daemon=True).start()

    def answers_to(self, host_header: str) -> bool:
        """Another site can point a name of its own at this machine, but not a numeric address."""
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    """Methods other than GET and HEAD are refused by the base class."""

    server: PageServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each small answer waits 40 ms behind its headers
    timeout = 10  # seconds after which an idle connection gives up its thread

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a tab was closed
            super().handle()

    def do_GET(self) -> None:
        route = self.server.routes.get(self.path.partition("?")[0])
        if not self.server.answers_to(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, explain="Open the page by its IP address")
        elif route is None:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            kind, body = route[0], route[1]()
            self.send_response(HTTPStatus.OK if body else HTTPStatus.NO_CONTENT)
            content = {"Content-Type": kind, "Content-Length": str(len(body))} if body else {}
            for name, value in (_HEADERS | content).items():
                self.send_header(name, value)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """A page that asks twenty times a second would drown the nodes' log."""
