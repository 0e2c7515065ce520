"""Idle OpenMP threads make ggml's sleep at each barrier, so a waiting caller keeps none."""

import ctypes
import subprocess
import sys

import psutil
import pytest

from llamacffi._utils import openmp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only libgomp does this")


@pytest.mark.slow
def test_waiting_for_a_result_ends_the_callers_team(context, tmp_path):
    source = f"""
        #include <omp.h>
        #include <unistd.h>
        _Static_assert(omp_pause_soft == {openmp.PAUSE_SOFT}, "");
        int helper(void) {{
            int id;
            #pragma omp parallel num_threads(2)
            if (omp_get_thread_num()) id = gettid();
            return id;
        }}
    """
    command = ["gcc", "-D_GNU_SOURCE", "-fopenmp", "-shared", "-fPIC", "-xc", "-", "-o", "team.so"]
    subprocess.run(command, input=source, text=True, cwd=tmp_path, check=True)
    helper = ctypes.CDLL(str(tmp_path / "team.so")).helper
    thread = helper()
    assert thread in [each.id for each in psutil.Process().threads()]
    context.generate("a", max_tokens=200).result()
    assert thread not in [each.id for each in psutil.Process().threads()]
    assert helper() != thread
