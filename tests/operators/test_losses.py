"""What the table's rows for the losses cannot show: limits, faults and refusals."""

import numpy as np
import pytest

from pyacl_sim import *
from pyacl_sim import AclError

NONE, MEAN, SUM = range(3)
SCORES = np.float32([[-1, -2, -3], [-4, -5, -6]])


def nll(device, scores, target, reduction=MEAN):
    outputs = device.empty([1], np.float32), device.empty([1], np.float32)
    return device.launch(aclnnNLLLoss, scores, np.int64(target), np.float32([1, 2, 3]), reduction, -100, *outputs)


def test_a_mean_of_float16_terms_neither_overflows_nor_stalls(device):
    x = np.zeros(1 << 20, np.float16)
    x[::1024] = 1000  # whose square FLOAT16 cannot hold
    loss = device.run(aclnnMseLoss, x, np.float16([0]), MEAN, device.empty([1], np.float16))
    assert loss.tolist() == [np.float16(1000**2 / 1024)]


@pytest.mark.parametrize(("dtype", "mean"), [(np.int64, 2), (np.float32, 2.5)])
def test_a_mean_of_integers_keeps_its_fraction_where_it_can(device, dtype, mean):
    assert device.run(aclnnL1Loss, np.int64([1, 9]), np.int64([3, 6]), MEAN, device.empty([], dtype)) == mean


def test_l1_loss_of_integers_is_exact(device):
    assert device.run(aclnnL1Loss, np.int64([2**60 + 1]), np.int64([-2]), SUM, device.empty([], np.int64)) == 2**60 + 3


def test_a_certain_and_wrong_probability_costs_100(device):
    x, target = np.float32([0, 1, 0, 1]), np.float32([1, 0, 0, 1])
    losses = device.run(aclnnBinaryCrossEntropy, x, target, None, NONE, device.empty([4], np.float32))
    assert losses.tolist() == [100, 100, 0, 0]


def test_large_logits_do_not_overflow(device):
    x, out = np.float32([1000, -1000]), device.empty([2], np.float32)
    assert (
        device.run(aclnnBinaryCrossEntropyWithLogits, x, np.float32([0, 1]), None, None, NONE, out).tolist()
        == [1000] * 2
    )
    assert device.run(aclnnSoftMarginLoss, x, np.float32([1, 1]), NONE, out).tolist() == [0, 1000]


@pytest.mark.parametrize(
    ("operator", "arguments", "reason"),
    [
        (aclnnSmoothL1Loss, (SCORES, SCORES, SUM, -1.0), "beta is -1"),
        (aclnnMseLoss, (SCORES, SCORES, NONE), "out has shape"),
        (aclnnBinaryCrossEntropy, (SCORES[0], SCORES[0], SCORES, SUM), "weight has shape"),
    ],
)
def test_a_refusal_names_its_cause(device, findings, operator, arguments, reason):
    with pytest.raises(AclError, match=reason):
        device.run(operator, *arguments, device.empty([1], np.float32))
    findings.take("call-refused")


@pytest.mark.parametrize("target", [3, -1, 2**62])
def test_a_target_that_is_no_class_is_a_fault(device, findings, target):
    nll(device, SCORES, [0, target])
    assert aclrtSynchronizeStream(device.stream) != ACL_SUCCESS
    assert f"target[1] is {target}" in findings.take("kernel-fault").message


def test_a_batch_that_is_all_ignored_has_no_mean(device):
    outputs = nll(device, SCORES, [-100, -100])
    device.synchronize()
    loss, total_weight = map(device.download, outputs)
    assert np.isnan(loss[0])
    assert total_weight[0] == 0


@pytest.mark.parametrize(("element", "races"), [(5, True), (4, False)])
def test_nll_loss_reads_only_the_scores_of_its_targets(device, findings, element, races):
    scores = device.upload(SCORES)
    nll(device, scores, [0, 2])
    assert aclrtMemset(scores.address.value + 4 * element, 4, 0, 4) == ACL_SUCCESS
    assert len(findings.take_all("missing-sync")) == races
