"""Ports and addresses on this machine."""

import socket

from label_ranker.errors import Problem


def check_port_is_free(host: str, port: int) -> None:
    """Raise a `Problem` that says what to do, if a server could not listen here."""
    try:
        _bind(host, port)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise Problem(
            f"Cannot listen on {host} port {port}: {reason}. "
            "Stop what is using it, or choose another with --host or --port."
        ) from None


def free_port(preferred: int = 0) -> int:
    """Give the preferred port if it is free, and else any free one."""
    try:
        return _bind("127.0.0.1", preferred)
    except OSError:
        return _bind("127.0.0.1", 0)


def local_address(host: str, port: int) -> str:
    """Give the URL at which this machine's programs reach a server that listens on `host`."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{host_and_port(name, port)}"


def host_and_port(host: str, port: int) -> str:
    """Write a host and port as a URL has them, with brackets around an IPv6 address."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _bind(host: str, port: int) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as server:
        return int(server.getsockname()[1])
