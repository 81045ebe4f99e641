"""What builds that were written for the vendor's toolkit look for."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pyacl_sim._toolkit import home

PROGRAM = (
    '#include <stdio.h>\n#include "aclnn_cummax.h"\n#include "acl/acl.h"\nint main(void) { puts(aclrtGetSocName()); }\n'
)


def bash(script, folder=None, **variables):
    environment = {"PATH": os.environ["PATH"], **variables}
    return subprocess.run(["bash", "-euc", script], env=environment, cwd=folder, capture_output=True, text=True)


def in_toolkit(script, folder=None, **variables):
    return bash(f"source {shlex.quote(str(home() / 'set_env.sh'))}; {script}", folder, **variables)


@pytest.mark.parametrize("script", ["set_env.sh", "bin/setenv.bash"])
@pytest.mark.parametrize("before", [{}, {"LD_LIBRARY_PATH": "/a b:/c"}])
def test_scripts_set_what_the_command_prints(script, before):
    source = f"source {shlex.quote(str(home() / script))}"
    printed = bash(f'eval "$({shlex.quote(sys.executable)} -m pyacl_sim env)"; env | sort', **before).stdout
    assert "ASCEND_TOOLKIT_HOME=" in printed
    assert bash(f"{source}; {source}; env | sort", **before).stdout == printed


def test_nothing_shadows_a_real_toolkit_unasked(tmp_path):

    assert shutil.which("npu-smi", path=Path(sys.executable).parent) is None
    assert "No module named 'acl'" in bash(f"{shlex.quote(sys.executable)} -c 'import acl'", tmp_path).stderr


def test_npu_smi_answers_the_usual_pipelines():
    settings = {"PYACL_SIM_SOC": "Ascend910B4", "PYACL_SIM_DEVICES": "3"}
    table = in_toolkit("npu-smi info", **settings).stdout.splitlines()
    assert "simulated" in table[1] and len({len(line) for line in table}) == 1
    assert [line.split()[1:3] for line in table[6::3]] == [[str(device), "910B4"] for device in range(3)]
    assert table[7].split()[-2] == "32768"
    assert (
        in_toolkit("npu-smi info -t board -i 2 -c 0 | grep 'Chip Name' | cut -d: -f2", **settings).stdout == " 910B4\n"
    )
    assert in_toolkit("npu-smi info -l | grep -c 'NPU ID'", **settings).stdout == "3\n"


@pytest.mark.parametrize(
    ("words", "reason"), [("", "only these"), ("info -t power", "only these"), ("info -t board -i 2", "no device 2")]
)
def test_npu_smi_refuses_the_rest(words, reason):
    result = in_toolkit(f"npu-smi {words}")
    assert result.returncode == 2 and reason in result.stderr


def test_version_files_agree_with_the_library():
    from pyacl_sim import aclsysGetVersionStr, create_string_buffer

    text = create_string_buffer(128)
    aclsysGetVersionStr("runtime", text)
    version = text.value.decode()
    assert (
        f"version={version}" in (home() / f"{os.uname().machine}-linux/ascend_toolkit_install.info").read_text().split()
    )
    assert f"toolkit_running_version=[{version}:{version}]" in (home() / "version.cfg").read_text().split()


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="needs pkg-config")
def test_pkg_config(tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    assert (
        in_toolkit('eval "cc main.c $(pkg-config --cflags --libs ascendcl)"; ./a.out', tmp_path).stdout
        == "Ascend910B1\n"
    )


def test_cmake_package(tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(client C)\nfind_package(pyacl-sim REQUIRED)\n"
        "add_executable(main main.c)\ntarget_link_libraries(main pyacl-sim::ascendcl)\n"
    )
    result = in_toolkit("cmake -B build >&2; cmake --build build >&2; env -u LD_LIBRARY_PATH build/main", tmp_path)
    assert result.stdout == "Ascend910B1\n", result.stderr
