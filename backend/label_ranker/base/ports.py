"""Ports and addresses on this machine."""

import socket

from label_ranker.errors import Problem


def check_port_is_free(host: str, port: int) -> None:
    try:
        _bind(host, port)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise Problem(
            f"Cannot listen on {host} port {port}: {reason}. "
            "Stop what is using it, or choose another with --host or --port."
        ) from None


def free_port(preferred: int = 0) -> int:
    try:
        return _bind("127.0.0.1", preferred)
    except OSError:
        return _bind("127.0.0.1", 0)


def local_address(host: str, port: int) -> str:
    """How a program on this machine reaches a server that listens on `host`."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{host_and_port(name, port)}"


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _bind(host: str, port: int) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as server:
        return int(server.getsockname()[1])
