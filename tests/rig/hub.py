"""A model hub on the loopback interface, which can be told to misbehave."""

import hashlib
import json
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LARGE = (".bin", ".safetensors", ".onnx", ".pt")


class Hub(ThreadingHTTPServer):
    """Serves `files` as every repository. `conduct` says how it sends those that are large.

    Before that, a request whose path contains a key of `mishaps` meets the next of that key's
    list: "reset", "break", or a status with its headers.
    """

    def __init__(self, files=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.conduct, self.elsewhere = dict(files), "serve", None
        self.requests, self.mishaps = [], {}
        self.stalled, self.closing = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def fetched(self):
        return {path.split("/", 5)[5] for path, _ in self.requests if "/resolve/" in path}

    def ranges(self, name):
        return [headers["Range"] for path, headers in self.requests if path.endswith(name)]

    def tree(self):
        for path, data in self.files.items():
            blob = hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
            entry = {"type": "file", "path": path, "size": len(data), "oid": blob}
            if path.endswith(LARGE):
                entry |= {"oid": "0" * 40, "lfs": {"oid": hashlib.sha256(data).hexdigest()}}
            yield entry


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    socket.close(connection.detach())


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.path, self.headers))
        for part, mishaps in hub.mishaps.items():
            if part in self.path and mishaps:
                return self._fail(mishaps.pop(0))
        if "/tree/" in self.path:
            return self._list()
        name = self.path.split("/", 5)[5]
        if name not in hub.files:
            return self._send(404)
        if name.endswith(LARGE) or hub.conduct == "corrupt small":
            return self._send_file(hub.files[name])
        return self._send(200, hub.files[name])

    def _fail(self, mishap):
        match mishap:
            case "reset":
                reset(self.connection)
            case "break":
                status, rest = self._wanted(
                    self.server.files.get(self.path.split("/")[-1], b"[{}]")
                )
                self._send(status, rest[: len(rest) // 2], len(rest))
            case status, headers:
                self._send(status, **headers)

    def _wanted(self, data):
        if "Range" not in self.headers:
            return 200, data
        rest = data[int(self.headers["Range"][6:-1]) :]
        return 206 if rest else 416, rest

    def _list(self):
        """In two pages, as the hub gives a long tree."""
        hub, entries = self.server, list(self.server.tree())
        if "cursor" in self.path:
            return self._send(200, json.dumps(entries[1:]).encode())
        host = hub.elsewhere if hub.conduct == "page elsewhere" else hub.url
        link = f'<{host}{self.path}&cursor=1>; rel="next"'
        return self._send(200, json.dumps(entries[:1]).encode(), Link=link)

    def _send_file(self, data):
        hub, half = self.server, len(data) // 2
        moved = self.path.replace("/resolve/", "/moved/")
        match hub.conduct:
            case "truncate":
                self._send(200, data[:half], len(data))
            case "shorten":
                self._send(200, data[:half])
            case "lengthen":
                self._send(200, data * 2)
            case "corrupt" | "corrupt small":
                self._send(200, data[:-1] + bytes([data[-1] ^ 1]))
            case "break once" if "Range" in self.headers:
                self._send(206, data[int(self.headers["Range"][6:-1]) :])
            case "break once":
                self._send(200, data[:half], len(data))
            case "stall":
                self._send(200, data[:half], len(data))
                hub.stalled.set()
                hub.closing.wait()
            case "move" | "move, then redirect" if moved != self.path:
                self._send(307, Location=moved)
            case "redirect" | "move, then redirect":
                self._send(302, Location=hub.elsewhere + self.path)
            case "circle":
                self._send(302, Location=self.path)
            case "ignore ranges":
                self._send(200, data)
            case _:
                self._send(*self._wanted(data))

    def _send(self, status, body=b"", length=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": length or len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
