"""The samples, and the helpers and the schedule builder that they use."""

import importlib.util
import struct
import sys
import zlib

import numpy as np
import pytest

from pyacl_sim import ACL_FLOAT, aclTensor, byref, c_void_p
from pyacl_sim import test_utils as helpers
from pyacl_sim.gaussian_sort import build_schedule


def listing(name, values, spec):
    return "".join(f"{name}[{index}] is: {value:{spec}}\n" for index, value in enumerate(np.ravel(values)))


POINTS, OTHERS = np.array([[0, 0], [3, 4], [-2, 1.5]]), np.array([[3, 0], [-5, 12]])
OUTPUTS = {
    "gaussian_sort": listing("sortedGsIds", [1] * 10, "d"),
    "cummax": listing("values", [1, 5, 5, 5, -3, -3, 0.5, 8], "f") + listing("indices", [0, 1, 1, 3, 0, 0, 2, 3], "d"),
    "nonzero": "".join(f"nonzero[{i}] is at: {at}\n" for i, at in enumerate([(0, 1), (1, 0), (2, 1), (2, 2)])),
    "cdist": listing("distances", np.linalg.norm(POINTS[:, None] - OTHERS, axis=2).astype(np.float32), "f"),
}


@pytest.mark.parametrize("suffix", [".cpp", ".py"])
@pytest.mark.parametrize("name", OUTPUTS)
def test_sample_prints_the_right_values_and_raises_nothing(shell, checkout, name, suffix):
    result = shell(
        "run", "--strict", "--schedule", "lazy", "--always-workspace", checkout / "samples" / (name + suffix)
    )

    assert (result.stdout, result.stderr, result.returncode) == (OUTPUTS[name], "", 0)


def test_python_sample_runs_without_the_runner(shell, checkout):
    result = shell.execute([sys.executable, checkout / "samples" / "gaussian_sort.py"])

    assert (result.stdout, result.stderr, result.returncode) == (OUTPUTS["gaussian_sort"], "", 0)


def test_cpp_sample_builds_with_a_plain_compiler_command(shell, checkout):
    script = """
        source=$1; shift; eval "$("$@")"; root=$ASCEND_HOME_PATH
        c++ "$source" -Wall -Wextra -I"$root/include" -L"$root/lib64" -lascendcl -lnnopbase -lopapi
        ./a.out
    """

    result = shell.execute(["sh", "-ec", script, "sh", checkout / "samples" / "cummax.cpp", *shell.command, "env"])

    assert (result.stdout, result.stderr, result.returncode) == (OUTPUTS["cummax"], "", 0)


def test_splatting_sorts_as_numpy_does_and_saves_a_picture(checkout, tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("splatting", checkout / "samples" / "splatting.py")
    sample = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sample)
    monkeypatch.setattr(sample, "GAUSSIANS", 2000)
    monkeypatch.setattr(sys, "argv", ["splatting.py", str(tmp_path / "out.png")])
    scene = sample.make_scene(np.random.default_rng(0))
    splats = sample.project(scene)
    depths = splats.depths.astype(np.float32)
    tiles = [ids[np.argsort(depths[ids], kind="stable")] for ids in sample.assign_to_tiles(splats)]

    sample.main()

    png = (tmp_path / "out.png").read_bytes()
    width, height = struct.unpack(">II", png[16:24])
    rows = np.frombuffer(zlib.decompress(png[41:-16]), np.uint8).reshape(height, 1 + 3 * width)
    expected = 255 * np.clip(sample.blend(scene, splats, tiles), 0, 1)
    assert np.abs(rows[:, 1:].reshape(height, width, 3) - expected).max() <= 0.5
    assert expected.std() > 30


@pytest.mark.acl_settings(fail_call="aclrtMalloc")
@pytest.mark.acl_expect("call-refused")
def test_a_helper_names_the_call_that_failed(device, capfd):
    tensor = aclTensor()

    status = helpers.CreateAclTensor(np.ones(4, np.float32), [4], byref(c_void_p()), ACL_FLOAT, byref(tensor))

    assert (status, bool(tensor)) == (207001, False)
    assert capfd.readouterr().out == "aclrtMalloc failed. ERROR: 207001\n"


def test_schedule_of_a_worked_example():
    schedule = build_schedule([5, 1, 9, 3], bins=2)

    assert schedule.lbSched.tolist() == [[[1, 4, 2, 0, 3, 1, 5, 6, 15, 18]]]
    assert (schedule.sortedOffset.tolist(), schedule.maxTileGauss, schedule.total) == ([18], 9, 18)


@pytest.mark.parametrize(("tiles", "bins"), [(1, None), (3, 8), (100, None), (57, 7)])
def test_schedule_names_each_tile_once_and_is_balanced(tiles, bins):
    counts = np.random.default_rng(tiles).integers(0, 50, (2, 3, tiles, 1))

    schedule = build_schedule(counts, bins)

    assert schedule.lbSched.shape == (2, 3, (bins or min(tiles, 40)) + 2 * tiles)
    assert schedule.sortedOffset.tolist() == np.cumsum(counts.sum(axis=(2, 3))).tolist()
    for row, view in zip(schedule.lbSched.reshape(6, -1), counts.reshape(6, -1), strict=True):
        ends, order, totals = np.split(row, [-2 * tiles, -tiles])
        loads = [view[share].sum() for share in np.split(order, ends[:-1])]
        assert (ends[-1], sorted(order), totals.tolist()) == (tiles, list(range(tiles)), np.cumsum(view).tolist())
        assert max(loads) - min(loads) <= view.max()


@pytest.mark.parametrize(
    ("counts", "bins", "message"),
    [
        ([], 1, "not empty"),
        ([[1]], 1, r"shape \[1, 1\]"),
        ([-1], 1, "negative"),
        ([1.5], 1, "integers"),
        ([1], 0, "bins"),
    ],
)
def test_schedule_refuses_bad_counts(counts, bins, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build_schedule(counts, bins)
