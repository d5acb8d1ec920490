"""A SOCKS5 proxy (RFC 1928) that leads only to the loopback interface."""

import contextlib
import select
import socket
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

IPV4 = 1


class Socks(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.asked_for = set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(StreamRequestHandler):
    def handle(self):
        read = self.rfile.read
        _version, methods = read(2)
        read(methods)
        self.wfile.write(b"\x05\x00")
        *_, kind = read(4)
        host = socket.inet_ntoa(read(4)) if kind == IPV4 else read(read(1)[0]).decode()
        port = int.from_bytes(read(2))
        self.server.asked_for.add((host, port))
        with socket.create_connection(("127.0.0.1", port)) as far, contextlib.suppress(OSError):
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)
