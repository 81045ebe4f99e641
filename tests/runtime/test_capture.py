import numpy as np
import pytest

from pyacl_sim import *
from tests.runtime.calls import TO_HOST, answer, copy, fill, on_another_thread, read, write

GLOBAL, THREAD_LOCAL, RELAXED = range(3)


def end(make, stream):
    model = answer(aclmdlRICaptureEnd, aclmdlRI, stream)
    make.callback(aclmdlRIDestroy, model)
    return model


def test_replay_reads_the_same_addresses_afresh(schedule, make):
    stream, a, b = make.stream(), make.memory(), make.memory()
    assert aclmdlRICaptureBegin(stream, RELAXED) == make.scan(stream, a, b, 3) == 0
    model = end(make, stream)
    assert not read(b).any()
    for data in [1, 3, 2], [5, 4, 6]:
        write(a, np.float32(data))
        assert aclmdlRIExecuteAsync(model, None) == aclrtSynchronizeDevice() == 0
        assert read(b, 12, np.float32).tolist() == np.maximum.accumulate(data).tolist()


@pytest.mark.parametrize("joins_first", [True, False])
def test_branches_of_a_model_are_checked_for_races(schedule, make, findings, joins_first):
    main, side, fork, join, a, b = (
        make.stream(),
        make.stream(),
        make.event(),
        make.event(),
        make.memory(),
        make.memory(),
    )
    aclmdlRICaptureBegin(main, GLOBAL), aclrtRecordEvent(fork, main), aclrtStreamWaitEvent(side, fork)
    fill(a, 5, side), aclrtRecordEvent(join, side)
    if joins_first:
        aclrtStreamWaitEvent(main, join)
    copy(b, a, main), aclrtStreamWaitEvent(main, join)
    model = end(make, main)
    assert aclmdlRIExecuteAsync(model, main) == aclmdlRIExecuteAsync(model, main) == aclrtSynchronizeStream(main) == 0
    assert bool(findings.take_all("stream-race")) != joins_first
    assert not joins_first or set(read(b)) == {5}


@pytest.mark.parametrize("frees_first", [True, False])
def test_replay_needs_its_memory(schedule, make, findings, frees_first):
    stream, address = make.stream(), answer(aclrtMalloc, c_void_p, 4096, 0, position=0)
    aclmdlRICaptureBegin(stream, GLOBAL), fill(address, 5, stream)
    model = answer(aclmdlRICaptureEnd, aclmdlRI, stream)
    if frees_first:
        aclrtFree(address)
    assert aclmdlRIExecuteAsync(model, stream) == aclmdlRIDestroy(model) == 0
    if not frees_first:
        aclrtFree(address)
    assert (aclrtSynchronizeStream(stream) != 0) == bool(findings.take_all("capture-violation")) == frees_first


def test_calls_that_a_capture_forbids_leave_it_valid(make, findings):
    stream, other, address, host = make.stream(), make.stream(), make.memory(), np.zeros(4096, np.uint8)
    inside, outside, plain, status = make.event(), make.event(), make.plain_event(), c_int()
    aclrtRecordEvent(outside, other), aclmdlRICaptureBegin(stream, GLOBAL), aclrtRecordEvent(inside, stream)
    model = answer(aclmdlRICaptureGetInfo, aclmdlRI, stream, byref(status))
    refusals = [
        (aclrtSynchronizeStream(stream), 107027),
        (aclrtStreamQuery(stream, byref(c_int())), 107027),
        (aclrtDestroyStream(stream), 107027),
        (aclrtSynchronizeDevice(), 107027),
        (aclmdlRICaptureBegin(stream, GLOBAL), 107027),
        (aclrtSynchronizeEvent(inside), 107028),
        (aclrtMemcpy(host, 8, address, 8, TO_HOST), 107030),
        (aclrtMemset(address, 8, 0, 8), 107030),
        (copy(host, address, stream), 107000),
        (copy(host, address, other), 107041),
        (aclrtRecordEvent(plain, stream), 207000),
        (aclrtStreamWaitEvent(stream, outside), 107024),
        (aclrtStreamWaitEvent(None, inside), 107031),
        (aclmdlRIExecuteAsync(model, other), 107026),
        (aclmdlRIDestroy(model), 107026),
    ]
    assert [got for got, _ in refusals] == [wanted for _, wanted in refusals]
    assert len(findings.take_all("capture-violation")) == len(refusals)
    assert (status.value, end(make, stream)) == (ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE, model)


@pytest.mark.acl_allow("capture-violation")
@pytest.mark.parametrize(
    ("mode", "thread_mode", "own", "foreign"),
    [
        (GLOBAL, GLOBAL, 107030, 107030),
        (THREAD_LOCAL, GLOBAL, 107030, 0),
        (RELAXED, GLOBAL, 0, 0),
        (GLOBAL, THREAD_LOCAL, 107030, 0),
        (GLOBAL, RELAXED, 0, 0),
    ],
)
def test_modes(make, mode, thread_mode, own, foreign):
    stream, address, context = make.stream(), make.memory(), answer(aclrtGetCurrentContext, aclrtContext)

    def blocking_fill():
        swapped = c_int(thread_mode)
        aclrtSetCurrentContext(context), aclmdlRICaptureThreadExchangeMode(byref(swapped))
        return aclrtMemset(address, 8, 0, 8), aclmdlRICaptureThreadExchangeMode(byref(swapped))

    aclmdlRICaptureBegin(stream, mode)
    assert (blocking_fill(), on_another_thread(blocking_fill)) == ((own, 0), (foreign, 0))
    end(make, stream)


@pytest.mark.acl_allow("capture-violation", "call-refused")
def test_begin_and_end_refusals(make):
    main, side, event, model = make.stream(), make.stream(), make.event(), aclmdlRI(1)
    default, context = (
        answer(aclrtCtxGetCurrentDefaultStream, aclrtStream),
        answer(aclrtGetCurrentContext, aclrtContext),
    )
    assert [aclmdlRICaptureBegin(*case) for case in [(None, 0), (main, 3), (default, 0)]] == [100000, 107000, 207000]
    assert aclmdlRICaptureEnd(main, byref(model)) == 107029

    aclmdlRICaptureBegin(main, GLOBAL), aclrtRecordEvent(event, main), aclrtStreamWaitEvent(side, event)
    assert [aclmdlRICaptureEnd(main, None), aclmdlRICaptureEnd(side, byref(model)), model.value] == [107000, 107036, 1]
    assert [aclmdlRICaptureEnd(main, byref(model)), model.value] == [107025, None]

    aclmdlRICaptureBegin(main, GLOBAL)
    assert (
        on_another_thread(lambda: aclrtSetCurrentContext(context) or aclmdlRICaptureEnd(main, byref(model))) == 107038
    )

    aclmdlRICaptureBegin(main, GLOBAL), aclmdlRICaptureBegin(side, GLOBAL), aclrtRecordEvent(event, main)
    assert aclrtStreamWaitEvent(side, event) == 107032
    assert [aclmdlRICaptureEnd(stream, byref(model)) for stream in (main, side)] == [507903] * 2

    aclmdlRICaptureBegin(main, GLOBAL)
    assert aclmdlRIExecute(end(make, main), -1) == 107000


def test_external_event_reaches_outside_the_model(schedule, make):
    main, other, event, a, b = make.stream(), make.stream(), make.event(), make.memory(), make.memory()
    aclmdlRICaptureBegin(main, GLOBAL), fill(a, 5, main)
    assert aclrtRecordEventWithFlag(event, main, ACL_EVENT_RECORD_EXTERNAL) == 0
    aclmdlRIExecuteAsync(end(make, main), main), aclrtStreamWaitEvent(other, event), copy(b, a, other)
    assert (aclrtSynchronizeStream(other), set(read(b))) == (0, {5})
