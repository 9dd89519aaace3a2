"""A loopback proxy whose connections can go silent: they stay open and take bytes, and pass none on."""

import socket
import threading
from contextlib import suppress

from sqlalchemy import make_url


class Proxy:
    def __init__(self, url):
        self.port = make_url(url).port  # Where new connections lead.
        self.silent_at = None  # A connection goes silent, once, on sending these bytes.
        self.delivers_last = False  # Whether they still reach the server, so that only its answer is lost.
        self.is_black_hole = False  # Whether new connections are silent too.
        self.round_trips = 0  # How often a client has spoken after its server.
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets, self._silences = [], []
        self.url = url.replace(f":{self.port}/", f":{self._listener.getsockname()[1]}/")

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for end in (self._listener, *self._sockets):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def silence(self):
        """Of the connections that are open now."""
        for silent in self._silences:
            silent.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                server, silent = socket.create_connection(("127.0.0.1", self.port)), threading.Event()
                if self.is_black_hole:
                    silent.set()
                self._sockets += [client, server]
                self._silences.append(silent)
                spoke_last = [server]
                for source, target in ((client, server), (server, client)):
                    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    threading.Thread(
                        target=self._pump, args=(source, target, silent, client, spoke_last), daemon=True
                    ).start()

    def _pump(self, source, target, silent, client, spoke_last):
        with suppress(OSError):
            while data := source.recv(65536):
                self.round_trips += source is client and spoke_last[0] is not client
                spoke_last[0] = source
                passes = not silent.is_set()
                if passes and self.silent_at and self.silent_at in data:
                    self.silent_at, passes = None, self.delivers_last
                    silent.set()
                if passes:
                    target.sendall(data)
            if not silent.is_set():
                target.shutdown(socket.SHUT_WR)
