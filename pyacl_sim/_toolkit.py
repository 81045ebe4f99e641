"""Where the headers and libraries are."""

from pathlib import Path


def home() -> Path:
    """The folder that holds include/ and lib64/. This does not load the library."""
    try:
        from pyacl_sim import _built
    except ImportError:
        raise ImportError("pyacl_sim has not been built: run `make build` or `pip install .` in its folder") from None
    return Path(_built.__file__).resolve().parent / "toolkit"
