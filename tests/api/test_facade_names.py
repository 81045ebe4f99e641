"""What the package offers, and how its values look."""

import inspect
import pickle
import subprocess
import sys
import typing

import pytest

import pyacl_sim
from pyacl_sim import *


def test_star_gives_the_c_names_and_no_others_of_ours():
    names = {}
    exec("from pyacl_sim import *", names)
    assert {"aclrtMalloc", "aclnnCummax", "ACL_FLOAT", "aclDataType", "aclTensor", "dim3", "byref"} <= names.keys()
    assert not {"Device", "checker", "np", "ctypes", "aclsimInternSite", "aclsimFrame"} & names.keys()
    assert {*pyacl_sim.__all__, "Device"} <= set(dir(pyacl_sim))


def test_every_function_is_documented_and_annotated():
    functions = [each for each in map(vars(pyacl_sim).get, pyacl_sim.__all__) if inspect.isfunction(each)]
    ours = [function for function in functions if function.__module__.startswith("pyacl_sim")]
    assert len(ours) > 442
    for function in ours:
        assert f"{function.__name__}(" in function.__doc__
        assert typing.get_type_hints(function).keys() == {*inspect.signature(function).parameters, "return"}


def test_importing_loads_only_what_is_asked_for():
    script = """
import sys, pyacl_sim
assert "_cffi_backend" not in sys.modules
from pyacl_sim import *
assert aclrtGetSocName() and "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_a_missing_operator_is_named_with_the_nearest():
    with pytest.raises(AttributeError, match="no operator aclnnCumMaxx; nearest: aclnnCummax"):
        _ = pyacl_sim.aclnnCumMaxxGetWorkspaceSize
    with pytest.raises(ImportError, match="no operator aclnnCumMaxx; nearest: aclnnCummax"):
        from pyacl_sim import aclnnCumMaxx  # noqa: F401
    assert not hasattr(pyacl_sim, "aclrtMaloc")


def test_a_status_prints_as_a_number_and_shows_its_name(findings):
    status = aclrtSetDevice(-1)
    findings.take("call-refused")

    assert status == 107001
    assert (str(status), f"{status}", f"{status:d}") == ("107001",) * 3
    assert repr(status) == status.name == "ACL_ERROR_RT_INVALID_DEVICEID"
    assert repr(pickle.loads(pickle.dumps(status))) == repr(status)
    assert (repr(aclnnStatus(0)), repr(aclError(7))) == ("ACL_SUCCESS", "7")


def test_an_enum_is_reached_with_or_without_its_scope():
    assert aclDataType.ACL_BF16 is ACL_BF16
    assert (str(ACL_BF16), f"{ACL_BF16}") == ("27", "27")


def test_a_handle_is_null_at_first_and_compares_by_address(device):
    stream = aclrtStream()
    assert not stream
    assert stream == None  # noqa: E711
    stream.value = device.stream.value
    assert stream == device.stream
    assert stream != aclrtStream()
    assert {device.stream: "found"}[stream] == "found"
