"""The engines behind softmax and the normalisations, at the sizes and values where they change course."""

import numpy as np
import pytest
import torch
from harness import assert_close
from table import bfloat16

from pyacl_sim import *
from pyacl_sim import AclError, Device

NARROW = [np.float32, np.float16, bfloat16]
# Every tail of a vector, several chunks, rows that are cut into pieces, and rows too long to keep their powers.
ROW_SHAPES = [*((3, length) for length in range(1, 34)), (5, 9001), (2, 140_001), (8, 66_000)]


@pytest.fixture(params=["baseline", "auto"])
def any_cpu(simulator, request):
    simulator.restart(simd=request.param)
    with Device() as device:
        yield device


def normal(shape, dtype=np.float32, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32).astype(dtype)


def wide(array):
    return torch.from_numpy(array.astype(np.float64))


def check(actual, expected, **options):
    assert_close(actual, expected.numpy().astype(actual.dtype), **options)


def check_softmaxes(device, x, dim):
    for operator, oracle in ((aclnnSoftmax, torch.softmax), (aclnnLogSoftmax, torch.log_softmax)):
        actual = device.run(operator, x, dim, device.empty(x.shape, x.dtype))
        # The tolerance has an absolute part, beside which a long line's probabilities would vanish.
        scale = 2 ** min(x.shape[dim].bit_length(), 10) if operator is aclnnSoftmax else 1
        check(actual * x.dtype.type(scale), oracle(wide(x), dim) * scale)


def layer_norm(device, x, weight=None, bias=None):
    statistics = [device.empty((len(x), 1), np.float32) for _ in range(2)]
    return device.run(aclnnLayerNorm, x, x.shape[1:], weight, bias, 1e-5, device.empty(x.shape, x.dtype), *statistics)


@pytest.mark.parametrize("dtype", NARROW)
def test_softmax_of_rows_and_columns(any_cpu, dtype):
    for shape in ROW_SHAPES:
        check_softmaxes(any_cpu, normal(shape, dtype), 1)
    for shape in [(2, 19, 1100), (5, 9, 2), (1, 100_000, 3)]:
        check_softmaxes(any_cpu, normal(shape, dtype), 1)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("length", [40, 100_000])
def test_softmax_of_masked_and_extreme_lines(device, dtype, length):
    x = normal((6, length), dtype)
    x[0, : length - 3] = -np.inf
    x[1] = -np.inf
    x[2, -1] = np.nan
    x[3] = np.finfo(np.float32).min
    x[4] = x[4] * 100 + 1e4
    x[5, 1] = np.inf
    check_softmaxes(device, x, 1)
    check_softmaxes(device, np.ascontiguousarray(x.T), 0)


@pytest.mark.parametrize("shape", [(1, 4), (4, 1)])
def test_softmax_keeps_subnormal_results(any_cpu, shape):
    x = np.float32([300, 210, 200, 100]).reshape(shape)

    result = any_cpu.run(aclnnSoftmax, x, shape.index(4), any_cpu.empty(shape, np.float32))

    np.testing.assert_allclose(result, np.exp(np.float64(x) - 300), rtol=1e-6, atol=2**-149)


@pytest.mark.parametrize("dtype", NARROW)
def test_layer_norm_of_rows(any_cpu, dtype):
    for shape in ROW_SHAPES:
        x, weight, bias = normal(shape, dtype), normal(shape[1], dtype, 1), normal(shape[1], dtype, 2)
        expected = torch.native_layer_norm(wide(x), shape[1:], wide(weight), wide(bias), 1e-5)
        for actual, wanted in zip(layer_norm(any_cpu, x, weight, bias), expected, strict=True):
            check(actual, wanted, sums=True)


@pytest.mark.parametrize("length", [7, 1000, 300_000])
def test_a_large_mean_costs_layer_norm_no_digits(device, length):
    x = normal((5, length)) + np.float32([[0.9], [1.1], [-30], [1e3], [1e5]])
    check(layer_norm(device, x)[0], torch.layer_norm(wide(x), [length]))


def test_a_constant_row_normalises_to_zero(device):
    x = np.full((1, 777), 12345.678, np.float32)
    assert abs(layer_norm(device, x)[0]).max() < 1e-5  # A mean that is off by its last bit gives 0.3.


@pytest.mark.parametrize("shape", [(1, 6, 50_001), (2, 200_000, 1), (3, 8, 33)])
def test_group_norm_finds_the_channels_of_each_piece(device, shape):
    x, gamma, beta = normal(shape), normal(shape[1], seed=1), normal(shape[1], seed=2)
    outputs = [device.empty(each, np.float32) for each in (shape, (shape[0], 2), (shape[0], 2))]
    results = device.run(aclnnGroupNorm, x, gamma, beta, *shape, 2, 1e-5, *outputs)
    expected = torch.native_group_norm(wide(x), wide(gamma), wide(beta), *shape, 2, 1e-5)
    for actual, wanted in zip(results, expected, strict=True):
        check(actual, wanted, sums=True)


@pytest.mark.parametrize("dtype", NARROW)
def test_add_rms_norm_normalises_the_sum_that_it_stores(any_cpu, dtype):
    for shape in ROW_SHAPES:
        x1, x2, gamma = normal(shape, dtype), normal(shape, dtype, 1), normal(shape[1], dtype, 2)
        outputs = [any_cpu.empty(*each) for each in ((shape, dtype), ((shape[0], 1), np.float32), (shape, dtype))]
        y, rstd, x = any_cpu.run(aclnnAddRmsNorm, x1, x2, gamma, 1e-6, *outputs)
        assert_close(x, x1 + x2, exact=True)
        check(rstd, (wide(x).square().mean(1, True) + 1e-6).rsqrt())
        check(y, torch.rms_norm(wide(x), shape[1:], wide(gamma), 1e-6))


def test_rms_norm_takes_an_rstd_without_the_normalised_axis(device):
    x, gamma = normal((2, 3, 8)), normal(8)
    outputs = device.empty(x.shape, x.dtype), device.empty((2, 3), np.float32)
    _, rstd = device.run(aclnnRmsNorm, x, gamma, 0.0, *outputs)
    check(rstd, wide(x).square().mean(2).rsqrt())


def batch_norm(device, x, training, saved_shape=None):
    """With the running mean 1 and variance 2. Gives those, then the three outputs."""
    running = [device.upload(np.full(x.shape[1], value, np.float32)) for value in (1, 2)]
    saved = [device.upload(np.full(saved_shape or x.shape[1], 7, np.float32)) for _ in range(2)]
    weight, bias = normal(x.shape[1], seed=1), normal(x.shape[1], seed=2)
    out = device.empty(x.shape, x.dtype)
    return device.run(aclnnBatchNorm, x, weight, bias, *running, training, 0.25, 1e-5, out, *saved)


@pytest.mark.parametrize("dtype", NARROW)
@pytest.mark.parametrize("training", [False, True])
def test_batch_norm_finds_the_channels_of_each_block(any_cpu, dtype, training):
    for shape in [(30_000, 3), (2, 70_001), (1000, 5, 15), (900, 5, 17), (1, 2, 70_001)]:
        x, weight, bias = normal(shape, dtype), normal(shape[1], seed=1), normal(shape[1], seed=2)
        running = [torch.full([shape[1]], value, dtype=torch.float64) for value in (1, 2)]
        out = torch.nn.functional.batch_norm(wide(x), *running, wide(weight), wide(bias), training, 0.25)
        for actual, wanted in zip(batch_norm(any_cpu, x, training), (*running, out), strict=False):
            check(actual, wanted, sums=True)


@pytest.mark.parametrize(("batches", "training"), [(4, False), (0, True)])
def test_batch_norm_changes_no_statistics_in_inference_or_for_an_empty_batch(device, batches, training):
    mean, variance, _, *saved = batch_norm(device, normal((batches, 2)), training)
    assert [each.tolist() for each in (mean, variance, *saved)] == [[1, 1], [2, 2], [7, 7], [7, 7]]


def test_only_inference_takes_empty_saved_statistics(device, findings):
    batch_norm(device, normal((4, 2)), False, saved_shape=[0])
    with pytest.raises(AclError, match="saveMean has shape"):
        batch_norm(device, normal((4, 2)), True, saved_shape=[0])
    findings.take("call-refused")


def test_batch_norm_refuses_to_train_on_one_sample(device, findings):
    with pytest.raises(AclError, match="more than one element in each channel"):
        batch_norm(device, normal((1, 2)), True)
    findings.take("call-refused")


def test_batch_norm_refuses_channels_last(device, findings):
    x = device.upload(normal((2, 3, 3, 3)), ACL_FORMAT_NHWC)
    with pytest.raises(AclError, match="input has format ACL_FORMAT_NHWC"):
        device.run(aclnnBatchNorm, x, None, None, None, None, False, 0.1, 1e-5, x, None, None)
    findings.take("call-refused")


@pytest.mark.parametrize("shape", [(1540, 4100), (77, 20, 4100)])
def test_outputs_too_large_for_the_caches(device, shape):
    """They are streamed, in the runs that happen to be aligned."""
    x = normal(shape)
    given, out = device.upload(x), device.empty(shape, np.float32)
    statistics = [device.empty((len(x), 4), np.float32) for _ in range(2)]
    sizes = (*shape[:2], x[0, 0].size)
    some = slice(None, None, 19)
    sample = wide(x[some])

    check(device.run(aclnnSoftmax, given, -1, out)[some] * 1024, torch.softmax(sample, -1) * 1024)
    grouped = device.run(aclnnGroupNorm, given, None, None, *sizes, 4, 1e-5, out, *statistics)[0]
    check(grouped[some], torch.group_norm(sample, 4))
    halved = device.run(aclnnBatchNorm, given, None, None, None, None, False, 0, 3, out, None, None)[2]
    check(halved[some], sample / 2)
