"""Huawei Ascend's ACL host API on any CPU.

`from pyacl_sim import *` stands for including the headers: it gives every function, constant and type under its C
name, and the names of ctypes that go with them. `Device` is a shorter way for tests and notebooks, and
`pyacl_sim.checker` reads the findings.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyacl_sim._built.api import *
    from pyacl_sim._built.api import __all__ as __all__
    from pyacl_sim._device import AclError as AclError
    from pyacl_sim._device import Device as Device
    from pyacl_sim._device import Tensor as Tensor
    from pyacl_sim._device import host_array as host_array
    from pyacl_sim._values import Status as Status
else:
    import pkgutil as _pkgutil

    # In a checkout that has not been built, the built parts come from the installed package.
    __path__ = _pkgutil.extend_path(__path__, __name__)

    # Nothing is loaded until it is asked for: the command and the pytest plugin live in this package too.
    def __getattr__(name):
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from pyacl_sim._lookup import find

        return find(name, globals())

    def __dir__():
        from pyacl_sim._lookup import EXTRAS

        return sorted({*__getattr__("__all__"), *EXTRAS, *globals()})
