"""Decides which hosts we may fetch from, when task data names them."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Self

_HOST_AND_PORT = re.compile(r"([\w.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?")
_NAT64 = IPv6Network("64:ff9b::/96")


@dataclass(frozen=True)
class AllowedHosts:
    """The hosts that may be reached: all public addresses, and those that the admin lists."""

    names: frozenset[tuple[str, int | None]]
    networks: tuple[IPv4Network | IPv6Network, ...]

    @classmethod
    def parse(cls, listing: str) -> Self:
        """Read a list of hosts and networks, set off by commas or spaces."""
        names, networks = set(), []
        for entry in listing.lower().replace(",", " ").split():
            try:
                networks.append(ip_network(entry, strict=False))
            except ValueError:
                if not (match := _HOST_AND_PORT.fullmatch(entry)):
                    raise ValueError(
                        "must list hosts or networks, as in nas.local,minio:9000,10.1.0.0/16"
                    ) from None
                names.add((match[1].strip("[]"), int(match[2]) if match[2] else None))
        return cls(frozenset(names), tuple(networks))

    def lists(self, host: str, port: int) -> bool:
        """Tell whether the admin has listed this host, with this port or with none."""
        return not self.names.isdisjoint({(host, None), (host, port)})

    def permits(self, address: str, port: int) -> bool:
        """Tell whether this IP address is public or listed."""
        ip = _destination(ip_address(address))
        is_public = ip.is_global and not (ip.is_multicast or ip.is_reserved)
        if isinstance(ip, IPv6Address) and ip.is_site_local:
            is_public = False
        return is_public or self.lists(str(ip), port) or any(ip in some for some in self.networks)


def _destination(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Give the IPv4 address that an IPv6 one is another spelling of, if there is one."""
    if isinstance(ip, IPv4Address):
        return ip
    if ip in _NAT64:
        return IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour or ip
