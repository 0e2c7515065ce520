"""How many CPUs and how much memory this process may really use."""

import ctypes
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path


def usable_cpus(root: Path = Path("/")) -> int:
    """Within the affinity mask and the cgroup's quota. ggml's threads spin, so more is ruinous."""
    return min(len(_affinity()), max(1, math.floor(min(_quotas(root), default=2**31))))


def default_threads(root: Path = Path("/")) -> int:
    """One for each usable physical core: a core's second thread only slows generation."""
    topology = "sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    cores = {_read(root / topology.format(cpu)) or cpu for cpu in _affinity()}
    return min(len(cores), usable_cpus(root))


def available_memory(root: Path = Path("/")) -> int | None:
    """The bytes that can be allocated without swapping or being killed, if the system tells."""
    limits = []
    if kilobytes := _entry(root / "proc/meminfo", "MemAvailable:"):
        limits.append(kilobytes * 1024)
    elif "SC_PHYS_PAGES" in getattr(os, "sysconf_names", ()):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for group in _cgroups(root, "memory"):
        limit = _read(group / "memory.max") or _read(group / "memory.limit_in_bytes")
        if limit.isdigit():
            used = _entry(group / "memory.stat", "anon") or _entry(group / "memory.stat", "rss")
            limits.append(int(limit) - used)
    return min(limits, default=None)


def return_freed_memory() -> None:
    """glibc would keep much of a closed model's memory, in the arenas of ended threads."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _affinity() -> set[int]:
    if hasattr(os, "sched_getaffinity"):
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def _quotas(root: Path) -> Iterator[float]:
    for group in _cgroups(root, "cpu"):
        version_1 = [_read(group / f"cpu.cfs_{part}_us") for part in ("quota", "period")]
        quota, period = _read(group / "cpu.max").split() or version_1
        if quota.isdigit():
            yield int(quota) / int(period)


def _cgroups(root: Path, controller: str) -> Iterator[Path]:
    """This process's groups and their ancestors, any of which can set a limit."""
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount = root / "sys/fs/cgroup" / (controller if controllers else "")
            group = Path(name.lstrip("/"))
            yield from (mount / folder for folder in (group, *group.parents))


def _entry(file: Path, key: str) -> int:
    rows = (line.split() for line in _read(file).splitlines())
    return next((int(row[1]) for row in rows if row[0] == key), 0)


def _read(file: Path) -> str:
    try:
        return file.read_text().strip()
    except OSError:
        return ""
