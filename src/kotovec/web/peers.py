"""Which user of this machine is at the other end of a connection. Only Linux tells."""

import socket
import struct
import sys
from contextlib import suppress
from ipaddress import ip_address

Endpoint = tuple[str, int]

# From linux/netlink.h and linux/inet_diag.h.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST = 4, 20, 1
_ESTABLISHED, _LISTENING = 1, 10
_HEADER = struct.Struct("=IHHII")
_QUESTION = struct.Struct("=BB2xI4s16s16s4xq")
_ANSWER = struct.Struct("=4xH10xxB62xI")
_ANY_COOKIE = -1


def can_tell(listener: socket.socket) -> bool:
    own = listener.getsockname()[:2]
    return _owner(own, (own[0], 0), _LISTENING) is not None


def user_of(client: Endpoint, server: Endpoint) -> int | None:
    """None if it has hung up, or is not on this machine."""
    return _owner(client, server, _ESTABLISHED)


def _owner(local: Endpoint, remote: Endpoint, wanted_state: int) -> int | None:
    if sys.platform != "linux":
        return None
    family = socket.AF_INET6 if ":" in local[0] else socket.AF_INET
    ports = struct.pack("!HH", local[1], remote[1])
    hosts = (ip_address(host).packed for host, _ in (local, remote))
    question = _QUESTION.pack(family, socket.IPPROTO_TCP, 0, ports, *hosts, _ANY_COOKIE)
    header = _HEADER.pack(_HEADER.size + len(question), _SOCK_DIAG_BY_FAMILY, _REQUEST, 0, 0)
    with (
        suppress(OSError, struct.error),
        socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel,
    ):
        kernel.send(header + question)
        kind, state, user = _ANSWER.unpack_from(kernel.recv(4096))
        if (kind, state) == (_SOCK_DIAG_BY_FAMILY, wanted_state):
            return int(user)
    return None
