"""Ports for programs that must be told where to listen."""

import socket

# Below the ports that the system hands out itself, one of which any new connection could take first.
_PORTS = range(20_000, 30_000)
_claims = []


def free_port():
    """A TCP port that stays free until its user binds it, and while its user restarts.

    This process holds the UDP port of the same number until it ends, so no other test is given that number.
    """
    for port in _PORTS:
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise RuntimeError(f"No port is free in {_PORTS}")
