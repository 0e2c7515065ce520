"""Keeps a server that asks for no key on this machine."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import socket


def add_flag(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--allow-unauthenticated", action="store_true", help="listen beyond loopback with no key"
    )


def check(listener: "socket.socket", arguments: argparse.Namespace, danger: str) -> None:
    import ipaddress

    host = listener.getsockname()[0]
    if not (ipaddress.ip_address(host).is_loopback or arguments.allow_unauthenticated):
        raise ValueError(
            f"anyone who can connect to {host} {danger}, or pass --allow-unauthenticated"
        )
