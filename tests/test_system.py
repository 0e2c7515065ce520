import os
import sys
from types import SimpleNamespace

import psutil
import pytest

from llamacffi._utils import system

GIB = 2**30


def machine(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture(autouse=True)
def _sixteen_cpus(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)


V2 = {"proc/self/cgroup": "0::/pod/app\n"}
V1 = {
    "proc/self/cgroup": "2:cpu,cpuacct:/docker/x\n",
    "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000",
}
TOPOLOGY = "sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these files")
@pytest.mark.parametrize(
    ("files", "threads"),
    [
        ({}, 16),
        (V2 | {"sys/fs/cgroup/pod/app/cpu.max": "max 100000"}, 16),
        (V2 | {"sys/fs/cgroup/pod/app/cpu.max": "400000 100000"}, 4),
        (V2 | {"sys/fs/cgroup/pod/cpu.max": "250000 100000"}, 2),
        (V2 | {"sys/fs/cgroup/cpu.max": "50000 100000"}, 1),
        (V1 | {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "300000"}, 3),
        (V1 | {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1"}, 16),
        ({TOPOLOGY.format(n): f"{n % 8},{n % 8 + 8}" for n in range(16)}, 8),
        (
            {TOPOLOGY.format(n): str(n // 2) for n in range(8)}
            | {"sys/devices/cpu_core/cpus": "0-7"},
            4,
        ),
    ],
)
def test_threads_follow_affinity_quota_and_cores(files, threads, tmp_path):
    assert system.default_threads(machine(tmp_path, files)) == threads


def test_memory_follows_the_system_and_the_cgroup(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=8 * GIB))
    assert system.available_memory(tmp_path) == 8 * GIB
    group = "sys/fs/cgroup/pod"
    machine(
        tmp_path, V2 | {f"{group}/memory.max": str(3 * GIB), f"{group}/memory.stat": f"anon {GIB}"}
    )
    assert system.available_memory(tmp_path) == 2 * GIB
