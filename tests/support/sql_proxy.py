"""A loopback proxy in front of a test's own database server, which fails at a chosen message."""

import socket
import threading
from contextlib import suppress

from sqlalchemy import make_url


class Proxy:
    """The first message that holds `at` reaches the server, but its reply does not come back.

    The proxy then hangs up, or with `silent` keeps the line open. With `after`, it waits for that text first.
    """

    def __init__(self, url, at, *, silent=False, after=""):
        self._server = ("127.0.0.1", make_url(url).port)
        self._at, self._after, self._silent = at.encode(), after.encode(), silent
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self.struck = threading.Event()
        self.url = url.replace(f":{self._server[1]}/", f":{self._listener.getsockname()[1]}/")
        # In the clear, so that the proxy can read the messages.
        self.url += "?ssl_disabled=true" if url.startswith("mysql") else "?sslmode=disable"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _hang_up(*self._sockets)
        for one in self._sockets:
            one.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(self._server)
                self._sockets += [client, server]
                doomed = threading.Event()
                for carry in (self._requests, self._replies):
                    threading.Thread(target=carry, args=(client, server, doomed), daemon=True).start()

    def _requests(self, client, server, doomed):
        is_armed = not self._after
        with suppress(OSError):
            while data := client.recv(65536):
                words = data.replace(b"AUTOCOMMIT", b"")  # PyMySQL sets it as it connects, and it is no COMMIT.
                if is_armed and self._at in words and not self.struck.is_set():
                    self.struck.set()
                    doomed.set()
                is_armed |= self._after in words
                server.sendall(data)
        _hang_up(server)

    def _replies(self, client, server, doomed):
        with suppress(OSError):
            while (data := server.recv(65536)) and not doomed.is_set():
                client.sendall(data)
        if not (doomed.is_set() and self._silent):
            _hang_up(client, server)


def _hang_up(*sockets):
    for one in sockets:
        with suppress(OSError):
            one.shutdown(socket.SHUT_RDWR)
