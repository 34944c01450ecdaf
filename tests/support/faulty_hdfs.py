"""A WebHDFS in memory, for faults that the real one cannot be made to show on demand."""

import json
import threading
import urllib.parse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

REDIRECT_TOKEN = "RedirectToken1234"


class Request(BaseHTTPRequestHandler):
    """`op` is WebHDFS's, or DATA for the bytes that follow a CREATE, which go to this server."""

    protocol_version = "HTTP/1.1"
    server: "Server"

    def log_message(self, *_: Any) -> None:
        pass

    def answer(self, status: int, value: Any = b"", location: str | None = None) -> bool:
        body = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(body)
        return True

    def refuse(self, exception: str, message: str = "", status: int = 403) -> bool:
        self.close_connection = True
        cause = {"exception": exception, "message": message}
        return self.answer(status, {"RemoteException": cause})

    def hang_up(self) -> bool:
        self.close_connection = True
        return True

    def receive(self, most: int | None = None) -> None:
        """Like a DataNode, keeps what came as a closed file."""
        self.server.files[self.file] = self.rfile.read(most or int(self.headers["Content-Length"]))

    def rename(self) -> bool:
        files, target = self.server.files, self.query["destination"]
        is_free = self.file in files and target not in files
        if is_free:
            files[target] = files.pop(self.file)
        return is_free

    def serve(self) -> None:
        files = self.server.files
        if self.op == "GETFILESTATUS" and self.file not in files:
            self.answer(404, {"RemoteException": {"exception": "FileNotFoundException"}})
        elif self.op == "GETFILESTATUS":
            self.answer(200, {"FileStatus": {"length": len(files[self.file]), "permission": "640"}})
        elif self.op == "CREATE":
            query = f"&data=true&delegation={REDIRECT_TOKEN}"
            self.answer(307, location=f"{self.server.address}{self.path}{query}")
        elif self.op == "DATA" and self.headers["Content-Type"] != "application/octet-stream":
            self.refuse("IllegalArgumentException", status=400)
        elif self.op == "DATA":
            self.receive()
            self.answer(201)
        elif self.op == "GETFILECHECKSUM":  # like that of an encrypted file: no client can match it
            self.answer(200, {"FileChecksum": {"bytes": f"00000200{0:056}"}})
        elif self.op == "OPEN":
            self.answer(200, files[self.file])
        elif self.op == "RENAME":
            self.answer(200, {"boolean": self.rename()})
        else:
            self.answer(200, {"boolean": self.op == "MKDIRS" or bool(files.pop(self.file, None))})

    def do_GET(self) -> None:
        url = urllib.parse.urlsplit(self.path)
        self.file = urllib.parse.unquote(url.path).removeprefix("/webhdfs/v1")
        self.query = dict(urllib.parse.parse_qsl(url.query))
        self.op = "DATA" if "data" in self.query else self.query["op"]
        self.server.seen.append((self.op, self.query))
        if not self.server.fault(self):
            self.serve()

    do_PUT = do_DELETE = do_GET


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Request)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files: dict[str, bytes] = {}
        self.seen: list[tuple[str, dict[str, str]]] = []
        # Returns true if it has dealt with the request.
        self.fault: Callable[[Request], object] = lambda _: False

    def fail(self, op: str, fault: Callable[[Request], object], times: int = 10**6) -> None:
        """Lets `fault` deal with the next requests of one kind, or with "*" of any."""
        turns = iter(range(1, times + 1))
        self.fault = lambda request: op in (request.op, "*") and next(turns, 0) and fault(request)

    def handle_error(self, *_: Any) -> None:
        """Clients hang up, and are killed, on purpose."""


@contextmanager
def running() -> Iterator[Server]:
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
