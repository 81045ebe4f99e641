"""Operators, and the other things that their headers hold."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import Any

from tools.opgen.dtypes import Dtypes
from tools.opgen.formulas import Elementwise
from tools.opgen.parameters import InOut, Input, Output, Parameter, TensorParameter, Typed


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


@dataclass(frozen=True)
class Require:
    """A C condition over `args`, and the refusal's message with what fills its printf fields."""

    condition: str
    message: str
    values: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class InPlace:
    """The twin, in which the first input is the output too."""

    name: str = ""
    header: str = ""
    ref: str = "selfRef"
    """What that tensor is called."""
    ctypes: Mapping[str, str] = field(default_factory=dict)
    dtypes: Mapping[str, Dtypes] = field(default_factory=dict)
    """By the twin's names, where they differ. `ref` takes what both the input and the output do."""
    renames: Mapping[str, str] = field(default_factory=dict)
    omits: Mapping[str, str] = field(default_factory=dict)
    """The last parameters, if the twin lacks them, each with the C value that it passes."""


@dataclass(frozen=True)
class Slot:
    """A field of the plan's arguments, with the parameter that fills it."""

    field: str
    parameter: Parameter


@dataclass(frozen=True)
class Entry:
    """A pair of entry points: an operator's own, or its twin's."""

    name: str
    header: str
    doc: str
    parameters: Sequence[Parameter]
    slots: Sequence[Slot]
    twin_of: str | None = None
    omits: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Operator:
    name: str
    """Without `aclnn`."""
    _: KW_ONLY
    doc: str
    params: Sequence[Parameter]
    header: str = ""
    """X for aclnnop/aclnn_X.h, if that is not the name in snake case."""
    elementwise: Elementwise | Mapping[str, Elementwise] | None = None
    """The plan; or several, from which the one in C chooses."""
    requires: Sequence[Require] = ()
    inplace: InPlace | None = None
    single_kernel: bool = False

    def __post_init__(self) -> None:
        names = [parameter.name for parameter in self.params]
        if len(set(names)) < len(names):
            raise ValueError(f"{self.name} has two parameters of one name")
        for parameter in self.params:
            for other in parameter.relations().values():
                if other not in names:
                    raise ValueError(f"{parameter.name} of {self.name} refers to {other}, which is no parameter")
        self.entries()

    @property
    def stem(self) -> str:
        return snake_case(self.name)

    @property
    def slots(self) -> list[Slot]:
        slots = []
        for parameter in self.params:
            if isinstance(parameter, InOut):
                slots.append(Slot(parameter.name, _recast(parameter, Input)))
                slots.append(Slot(f"{parameter.name}Out", _recast(parameter, Output)))
            else:
                slots.append(Slot(parameter.name, parameter))
        return slots

    @property
    def output(self) -> Slot:
        outputs = [slot for slot in self.slots if isinstance(slot.parameter, Output)]
        if len(outputs) != 1:
            raise ValueError(f"{self.name} needs exactly one output to be element-wise or to have a twin")
        return outputs[0]

    def entries(self) -> list[Entry]:
        own = Entry(f"aclnn{self.name}", self.header or self.stem, self.doc, self.params, self.slots)
        return [own, self._twin(own, self.inplace)] if self.inplace else [own]

    def _twin(self, own: Entry, twin: InPlace) -> Entry:
        first = next(parameter for parameter in self.params if isinstance(parameter, Input))
        output = self.output.parameter
        assert isinstance(output, Output)
        names = {first.name: twin.ref, output.name: twin.ref, **twin.renames}
        dtypes = {twin.ref: first.dtypes & output.dtypes, **twin.dtypes}
        ctypes = {twin.ref: output.ctype.removeprefix("const "), **twin.ctypes}

        def adapted(parameter: Parameter) -> Parameter:
            name = names.get(parameter.name, parameter.name)
            changes: dict[str, Any] = {"name": name, "ctype": ctypes.get(name, parameter.ctype)}
            if isinstance(parameter, Typed):
                changes["dtypes"] = dtypes.get(name, parameter.dtypes)
            for relation, other in parameter.relations().items():
                changes["of" if relation == "axis_of" else relation] = names.get(other, other)
            return replace(parameter, **changes)

        published = [
            _recast(adapted(first), InOut) if each is first else adapted(each)
            for each in self.params
            if each is not output and each.name not in twin.omits
        ]
        doc = f"{own.name} in place: {twin.ref} is both the first input and the output, and keeps its shape and dtype."
        slots = [Slot(slot.field, adapted(slot.parameter)) for slot in self.slots]
        name = f"aclnn{twin.name or f'Inplace{self.name}'}"
        return Entry(name, twin.header or own.header, doc, published, slots, own.name, twin.omits)


def _recast(parameter: Parameter, kind: type[TensorParameter]) -> TensorParameter:
    return kind(**{each.name: getattr(parameter, each.name) for each in fields(parameter)})


@dataclass(frozen=True)
class Function:
    """A function of one phase in an operator's header. Its `impl_` is written by hand."""

    prototype: str
    _: KW_ONLY
    header: str
    doc: str


@dataclass(frozen=True)
class EmptyHeader:
    """A header that programs include without calling anything in it."""

    header: str
