import pytest

from pyacl_sim import aclrtSynchronizeDevice
from tests.runtime.calls import Resources


@pytest.fixture(params=["eager", "lazy", "random"])
def schedule(request, simulator):
    """Name it before `make`, and the test runs under each schedule."""
    simulator.restart(schedule=request.param)
    return request.param


@pytest.fixture
def make(device):
    with Resources() as resources:
        yield resources
        aclrtSynchronizeDevice()
