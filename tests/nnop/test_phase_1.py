"""Refusals and workspace sizes. Phase 1 looks at no address, so these tensors have none."""

import numpy as np
import pytest

from pyacl_sim import *

NULLPTR, INVALID, STEP_FAILED = 161001, 161002, 561103
HUGE = 2**62


def T(shape, dtype=ACL_FLOAT, **view):
    return {"shape": shape, "dtype": dtype, **view}


def build(program, arguments):
    def built(argument):
        if isinstance(argument, dict):
            return program.view(None, **argument)
        return program.device.scalar(argument) if isinstance(argument, np.generic) else argument

    return map(built, arguments)


def scan(self=None, dim=0, values=None, indices=None):
    self = self or T([2, 3])
    return [self, dim, values or T(self["shape"], self["dtype"]), indices or T(self["shape"], ACL_INT32)]


def cdist(x1=(2, 4), x2=(3, 4), p=2, mode=2, out=(2, 3), dtype=ACL_FLOAT):
    return [T(x1, dtype), T(x2, dtype), p, mode, T(out, dtype)]


def sort(schedule=(1, 1, 48), keys=(1, 1, 16, 256), ids=None, largest=64, out=(160,), format=None):
    inputs = [T(schedule, ACL_INT64), T([16], ACL_INT32), T(keys, format=format), T(ids or keys), T([1], ACL_INT64)]
    return [*inputs, largest, T(out, ACL_INT32)]


ONE, HALF = np.int32(1), np.float32(0.5)
GAPPED = {"strides": [6, 1], "storage": [12]}

REFUSALS = [
    (aclnnCummax, [T([2], ACL_UINT64), 9, T([2]), None], NULLPTR, "indicesOut is null"),
    (aclnnCummax, scan(dim=2), INVALID, "dim names axis 2, but rank 2 allows -2 to 1"),
    (aclnnCummax, scan(dim=-(2**63)), INVALID, "dim names axis"),
    (aclnnCummax, scan(T([])), INVALID, "self has shape [], but must have rank 1 to 8"),
    (aclnnCummin, scan(T([]), dim=1), INVALID, "allows -1 to 0"),
    (aclnnCummax, scan(indices=T([2, 3])), INVALID, "indicesOut is ACL_FLOAT, but must be ACL_INT32 or ACL_INT64"),
    (aclnnCummax, scan(T([1] * 9)), INVALID, "self has rank 9"),
    (aclnnCummin, scan(T([]), values=T([1])), INVALID, "valuesOut has shape [1], but must have the shape of self, []"),
    (aclnnCummax, scan(T([2, 3], strides=[4, 1])), STEP_FAILED, "outside the 6 elements of its storage shape"),
    (aclnnCummax, scan(T([2, 3], strides=[-3, 1], offset=2)), STEP_FAILED, "reaches outside"),
    (aclnnCummax, scan(T([2, 3], strides=[HUGE, -HUGE])), STEP_FAILED, "outside any storage"),
    (aclnnCummax, scan(T([2, 3], strides=[1, 2], offset=2**63 - 1)), STEP_FAILED, "reaches outside"),
    (aclnnCummax, scan(T([2, 3], format=ACL_FORMAT_NC)), STEP_FAILED, "valuesOut has format ACL_FORMAT_ND"),
    (aclnnSin, [T([HUGE, 4], storage=[1])] * 2, INVALID, "more than 2^56 elements"),
    (aclnnSin, [T([-1])] * 2, INVALID, "negative"),
    (aclnnInplaceSin, [T([2], ACL_INT32)], INVALID, "selfRef is ACL_INT32"),
    (aclnnSin, [T([2], ACL_COMPLEX64), T([2])], INVALID, "the result is ACL_COMPLEX64 and needs a complex dtype"),
    (aclnnAdd, [T([0]), T([2]), ONE, T([0])], INVALID, "other has shape [2], which does not broadcast with [0]"),
    (aclnnAdd, [T([2**40, 1]), T([2**40]), ONE, T([1])], INVALID, "too large"),
    (aclnnAdd, [T([3]), T([3]), ONE, T([2, 3])], INVALID, "out has shape [2, 3], but must have shape [3]"),
    (aclnnAdd, [*[T([3], ACL_INT8)] * 2, HALF, T([3])], INVALID, "alpha is ACL_FLOAT, which cannot be cast"),
    (aclnnInplaceAdd, [T([3], ACL_INT32), T([]), ONE], INVALID, "selfRef is ACL_INT32, but the result is ACL_FLOAT"),
    (aclnnInplaceAdd, [T([3]), T([2, 3]), ONE], INVALID, "selfRef has shape [3]"),
    (aclnnCast, [T([3]), ACL_INT8, T([3])], INVALID, "out is ACL_FLOAT, but must be ACL_INT8, as dtype is"),
    (aclnnNonzero, [T([2**31, 0]), T([1, 2], ACL_INT64)], INVALID, "no dimension may exceed 2147483647"),
    (aclnnNonzero, [T([2], ACL_UINT16), T([2, 1], ACL_INT64)], INVALID, "self is ACL_UINT16"),
    (aclnnCdist, cdist(x2=[3, 5]), INVALID, "last dimensions"),
    (aclnnCdist, cdist(p=float("nan")), INVALID, "p is nan"),
    (aclnnCdist, cdist(mode=0), INVALID, "compute_mode is 0, but must be 2"),
    (aclnnCdist, cdist([2, 2, 4], [3, 3, 4]), INVALID, "must broadcast"),
    (aclnnCdist, cdist(out=[3, 2]), STEP_FAILED, "out has shape [3, 2], but the result has shape [2, 3]"),
    (aclnnGaussianSort, sort(format=ACL_FORMAT_HWCN), INVALID, "gsIds has format ACL_FORMAT_HWCN"),
    (aclnnGaussianSort, sort(keys=[16, 256]), INVALID, "must have rank 4"),
    (aclnnGaussianSort, sort(ids=[1, 1, 16, 8]), INVALID, "depths has shape"),
    (aclnnGaussianSort, sort(schedule=[1, 1, 32]), INVALID, "makes 0 bins"),
    (aclnnGaussianSort, sort(schedule=[1, 1, 81]), INVALID, "makes 49 bins"),
    (aclnnGaussianSort, sort(largest=0), INVALID, "maxTileGauss is 0"),
    (aclnnGaussianSort, sort(largest=2**63 - 1), INVALID, "no workspace could be large enough"),
]


@pytest.mark.parametrize(("operator", "arguments", "status", "reason"), REFUSALS)
def test_refusal(program, findings, operator, arguments, status, reason):
    assert program.try_to_prepare(operator, *build(program, arguments)) == (status, 0, None)

    assert reason in findings.take("call-refused").message
    assert reason in aclGetRecentErrMsg()


def test_a_destroyed_descriptor_is_refused(program, findings):
    tensor = program.describe(None, [1])
    aclDestroyTensor(tensor)

    assert program.try_to_prepare(aclnnInplaceSin, tensor)[0] == INVALID

    assert "selfRef" in findings.take("invalid-handle").message


# An intermediate of n bytes takes n + 32, rounded up to 512.
WORKSPACES = [
    (aclnnCummax, scan(), 0),
    (aclnnCummax, scan(T([2, 1, 3], strides=[3, 77, 1], offset=5, storage=[])), 0),
    (aclnnCummax, scan(T([0, 3], strides=[1, 9])), 0),
    (aclnnCummax, scan(T([120], strides=[2], storage=[240])), 512),
    (aclnnCummax, scan(T([128], strides=[2], storage=[256])), 1024),
    (aclnnCummax, scan(values=T([2, 3], strides=[6, 1])), 512),
    (aclnnCummax, scan(values=T([2, 3], ACL_INT32)), 512),
    (aclnnCummax, scan(T([2, 3], ACL_BOOL)), 1024),
    (aclnnCummax, scan(T([2, 3], ACL_BOOL, **GAPPED)), 1024),  # The values take the slot of Contiguous.
    (aclnnCummin, scan(), 0),
    (aclnnCummin, scan(dim=-2), 1536),
    (aclnnCummin, scan(indices=T([2, 3], ACL_INT64)), 512),
    (aclnnCummin, scan(T([2, 3], ACL_DOUBLE), 1, indices=T([2, 3], ACL_INT64)), 0),
    (aclnnSin, [T([2, 3], strides=[6, 1], format=ACL_FORMAT_FRACTAL_NZ), T([2, 3])], 0),
    (aclnnAdd, [T([2, 3]), T([3]), ONE, T([2, 3])], 0),
    (aclnnAdd, [T([2, 3]), T([3], ACL_INT8), ONE, T([2, 3])], 512),
    (aclnnInplaceSin, [T([2, 3], **GAPPED)], 1024),
    (aclnnCast, [T([2, 3], **GAPPED), ACL_FLOAT, T([2, 3])], 0),
    (aclnnNonzero, [T([4]), T([4, 1], ACL_INT64)], 512),
    (aclnnNonzero, [T([4]), T([0, 1], ACL_INT64)], 0),
    (aclnnCdist, cdist([2, 0], [3, 0]), 0),
    (aclnnCdist, cdist([0, 4], out=[5, 5]), 0),
    (aclnnCdist, cdist([1, 4], [1, 4], out=[1, 1, 1]), 1536),
    (aclnnGaussianSort, sort(), 16785408),
    (aclnnGaussianSort, sort(keys=[1], out=[0]), 0),
]


@pytest.mark.parametrize(("operator", "arguments", "size"), WORKSPACES)
def test_workspace_size(program, operator, arguments, size):
    assert program.workspace_size(operator, *build(program, arguments)) == size


@pytest.mark.parametrize(("dtype", "width"), [(ACL_FLOAT, 4), (ACL_BF16, 4), (ACL_FLOAT16, 2)])
def test_the_workspace_of_cdist_holds_every_pair_twice(program, dtype, width):
    arguments = cdist([100, 64], [200, 64], out=[100, 200], dtype=dtype)
    assert program.workspace_size(aclnnCdist, *build(program, arguments)) >= 2 * 100 * 200 * 64 * width


@pytest.mark.acl_settings(always_workspace=1)
@pytest.mark.parametrize("length", [0, 3])
def test_a_setting_makes_every_operator_ask_for_a_workspace(program, device, length):
    self = device.upload(np.zeros(length, np.float32))
    size, executor = program.prepare(aclnnInplaceSin, self)

    assert size > 0
    assert program.launch(aclnnInplaceSin, size, executor) == 0
