"""How many CPUs and how much memory this process may really use."""

import ctypes
import math
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path


def usable_cpus(root: Path = Path("/")) -> int:
    """Within the affinity mask and the cgroup's quota. ggml's threads spin, so more is ruinous."""
    return min(len(_affinity()), max(1, math.floor(min(_quotas(root), default=2**31))))


def default_threads(root: Path = Path("/")) -> int:
    """One for each usable performance core. A step waits for its slowest thread."""
    return min(_performance_cores(root), usable_cpus(root))


def available_memory(root: Path = Path("/")) -> int:
    """The bytes that can be allocated without swapping or being killed."""
    import psutil

    limits: list[int] = [psutil.virtual_memory().available]
    for group in _cgroups(root, "memory"):
        limit = _read(group / "memory.max") or _read(group / "memory.limit_in_bytes")
        if limit.isdigit():
            used = _entry(group / "memory.stat", "anon") or _entry(group / "memory.stat", "rss")
            limits.append(int(limit) - used)
    return max(min(limits), 1)


def return_freed_memory() -> None:
    """glibc would keep much of a closed model's memory, in the arenas of ended threads."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _affinity() -> set[int]:
    if hasattr(os, "sched_getaffinity"):
        return os.sched_getaffinity(0)
    import psutil

    own = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none
    return set(own() if own else range(os.cpu_count() or 1))


def _performance_cores(root: Path) -> int:
    """psutil counts physical cores, but knows neither their kinds nor which a mask leaves."""
    if sys.platform == "linux":
        cpus = _affinity()
        topology = "sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
        ranges = re.findall(r"(\d+)(?:-(\d+))?", _read(root / "sys/devices/cpu_core/cpus"))
        fast = {cpu for low, high in ranges for cpu in range(int(low), int(high or low) + 1)}
        return len({_read(root / topology.format(cpu)) or cpu for cpu in cpus & fast or cpus})
    import psutil

    return _apple_performance_cores() or psutil.cpu_count(logical=False) or os.cpu_count() or 1


def _apple_performance_cores() -> int:
    count = ctypes.c_int32()
    if sys.platform == "darwin":
        size = ctypes.c_size_t(ctypes.sizeof(count))
        name = b"hw.perflevel0.physicalcpu"
        ask = ctypes.CDLL(None).sysctlbyname
        ask(name, ctypes.byref(count), ctypes.byref(size), None, ctypes.c_size_t())
    return count.value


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
