"""Environment variables that the middleware reads when ROS starts."""

import contextlib
import os
import socket
from collections.abc import MutableMapping

from trajsig_ros.settings.presets import config_folder

_PROFILES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")
_WAYS_OUT = (
    *_PROFILES,
    "CYCLONEDDS_URI",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
    "ROS_SUPER_CLIENT",
)
_PRIVATE_DOMAINS = range(70, 100)  # ROS domain ids; ROS advises those up to 101 on Linux
_claims: dict[str, socket.socket] = {}


def keep_to_this_machine(environment: MutableMapping[str, str] = os.environ) -> None:
    """Discover on loopback alone, in a domain other than the one the user's robot is in."""
    theirs = environment.get("ROS_DOMAIN_ID", "").strip()
    domains = [domain for domain in map(str, _PRIVATE_DOMAINS) if domain != theirs]
    for name in _WAYS_OUT:
        environment.pop(name, None)
    environment["ROS_DOMAIN_ID"] = _claim_one_of(domains)
    environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    if environment.get("ROS_DISTRO") == "humble":
        environment["ROS_LOCALHOST_ONLY"] = "1"


def _claim_one_of(domains: list[str]) -> str:
    """One that no other demo or test run holds. Linux frees an abstract name with its process."""
    for domain in _claims.keys() & domains:
        return domain
    with socket.socket(socket.AF_UNIX) as claim:
        for domain in domains:
            with contextlib.suppress(OSError):
                claim.bind(f"\0trajsig-domain-{domain}")
                _claims[domain] = claim.dup()
                return domain
    return domains[os.getpid() % len(domains)]


def carry_large_images() -> None:
    """Give a publisher enough shared memory for whole frames, unless the user has a profile."""
    if not any(name in os.environ for name in _PROFILES):
        new, old = _PROFILES
        name = old if os.environ.get("ROS_DISTRO") in ("humble", "iron", "jazzy") else new
        os.environ[name] = str(config_folder() / "fastdds_shm.xml")
