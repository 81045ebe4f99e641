"""The C of one module: argument structs, parameter tables, element-wise plans and the `impl_` entry points."""

import json
from collections.abc import Iterator, Mapping

from tools.opgen import loops
from tools.opgen.dtypes import c_set
from tools.opgen.formulas import Elementwise, Formula
from tools.opgen.headers import PHASE_2, declare, phase_1_parameters, prototype
from tools.opgen.modules import Module
from tools.opgen.operators import Entry, Operator, Slot, snake_case
from tools.opgen.parameters import Parameter, Real, Scalar, TensorParameter


def _rules(operator: Operator) -> dict[str, Elementwise]:
    """By the stem of their C names."""
    if isinstance(operator.elementwise, Mapping):
        return {f"{operator.stem}_{variant}": rule for variant, rule in operator.elementwise.items()}
    return {operator.stem: operator.elementwise} if operator.elementwise else {}


def _formulas(module: Module) -> dict[str, Formula]:
    formulas = {snake_case(formula.name): formula for formula in module.of_kind(Formula)}
    for operator in module.of_kind(Operator):
        formulas |= {stem: rule.formula(operator.name, operator.params) for stem, rule in _rules(operator).items()}
    return formulas


def _plan_signature(stem: str, operator: Operator) -> str:
    return f"void {stem}_plan(Plan *plan, const {operator.name}Args *args)"


def _interface(operator: Operator) -> str:
    fields = "".join(f"    {declare(slot.parameter.field_type, slot.field)};\n" for slot in operator.slots)
    plans = "".join(f"{_plan_signature(stem, operator)};\n" for stem in {operator.stem: None, **_rules(operator)})
    return f"typedef struct {operator.name}Args {{\n{fields}}} {operator.name}Args;\n\n{plans}"


def _formula(stem: str, formula: Formula) -> str:
    return f"""\
static const ElementLoop *pick_{stem}_loops(void)
{{
    return SIMD_PICK({stem}_loops);
}}

const Formula {stem}_formula = {{
    .kernel = {{.name = "{formula.name}", .run = formula_run, .in_place = true}},
    .arity = {len(formula.operands)},
    .result = RESULT_{formula.result.upper()},
    .half_inputs = {sum(1 << index for index, name in enumerate(formula.operands) if name not in formula.unrounded)},
    .cost = {loops.cost(formula)},
    .loops = pick_{stem}_loops,
}};
"""


def _term(rule: Elementwise, operand: Parameter) -> str:
    value = f"args->{operand.name}"
    if isinstance(operand, TensorParameter):
        source = f".tensor = {value}"
    elif isinstance(operand, Scalar):
        source = f".scalar = {value}"
    else:
        source = f".scalar = SCALAR_OF_{'REAL' if isinstance(operand, Real) else 'INT'}({value})"
    roles = {
        "TERM_PROMOTED": rule.is_promoted(operand),
        "TERM_EXACT": operand.name in rule.exact,
        "TERM_CASTABLE": operand.name in rule.castable,
    }
    return f"        {{{source}, .role = {' | '.join(role for role, applies in roles.items() if applies) or 0}}},\n"


def _elementwise_plan(stem: str, rule: Elementwise, operator: Operator) -> str:
    (fixed,) = rule.compute_in or {"DT_UNDEFINED"}
    return f"""\
{_plan_signature(stem, operator)}
{{
    static const Elementwise rule = {{
        .formula = &{stem}_formula,
        .scalars = SCALARS_{rule.scalars.upper()},
        .integers_as_float = {json.dumps(rule.integers_as_float)},
        .fixed_dtype = ACL_{fixed},
        .accepted = {c_set(rule.accepts)},
        .casting_rule = {json.dumps(rule.casting_rule)},
    }};
    const Term terms[] = {{
{"".join(_term(rule, operand) for operand in rule.operands(operator.params))}    }};
    plan_elementwise(plan, &rule, terms, args->{operator.output.field});
}}
"""


def _checked_plan(operator: Operator) -> str:
    checks = "".join(
        f"    PLAN_REQUIRE(plan, {', '.join([each.condition, json.dumps(each.message), *each.values])});\n"
        for each in operator.requires
    )
    return f"""\
static void check_and_plan_{operator.stem}(Plan *plan, const void *arguments)
{{
    const {operator.name}Args *args = arguments;
{checks}    {operator.stem}_plan(plan, args);
}}
"""


def _table_row(operator: Operator, entry: Entry, slot: Slot) -> str:
    parameter = slot.parameter
    names = [each.parameter.name for each in entry.slots]
    fields = {
        "name": f'"{parameter.name}"',
        "kind": f"PARAMETER_{parameter.kind}",
        "field": f"offsetof({operator.name}Args, {slot.field})",
        **parameter.checks(),
        **{field: f"&{entry.name}_parameters[{names.index(name)}]" for field, name in parameter.relations().items()},
    }
    return f"    {{{', '.join(f'.{field} = {value}' for field, value in fields.items())}}},\n"


def _entry_points(operator: Operator, entry: Entry) -> str:
    values = ((slot.parameter.member, entry.omits.get(slot.field, slot.parameter.name)) for slot in entry.slots)
    given = ", ".join(f"{{.{member} = {value}}}" for member, value in values)
    # With prototypes of their own, they need not be compiled again whenever another module gains an operator.
    phase_1 = prototype(f"impl_{entry.name}GetWorkspaceSize", ["Call *call_", *phase_1_parameters(entry)])
    phase_2 = prototype(f"impl_{entry.name}", ["Call *call_", *PHASE_2])
    return f"""\
static const Parameter {entry.name}_parameters[{len(entry.slots)}] = {{
{"".join(_table_row(operator, entry, slot) for slot in entry.slots)}}};

static const Operator {entry.name}_operator = {{
    .name = "{entry.name}",
    .single_kernel = {json.dumps(operator.single_kernel)},
    .parameter_count = {len(entry.slots)},
    .parameters = {entry.name}_parameters,
    .argument_bytes = sizeof({operator.name}Args),
    .plan = check_and_plan_{operator.stem},
}};

{phase_1};
{phase_1}
{{
    const Given given_[] = {{{given}}};
    return operator_prepare(call_, &{entry.name}_operator, given_, workspaceSize, executor);
}}

{phase_2};
{phase_2}
{{
    return operator_launch(call_, &{entry.name}_operator, workspace, workspaceSize, executor, stream);
}}
"""


def _definitions(module: Module, formulas: Mapping[str, Formula]) -> Iterator[str]:
    yield from (_formula(stem, formula) for stem, formula in formulas.items())
    for operator in module.of_kind(Operator):
        yield from (_elementwise_plan(stem, rule, operator) for stem, rule in _rules(operator).items())
        yield _checked_plan(operator)
        yield from (_entry_points(operator, entry) for entry in operator.entries())


def module_sources(module: Module) -> dict[str, str]:
    """By their paths under csrc/."""
    notice = f"// Generated from csrc/{module.path}.py.\n"
    formulas = _formulas(module)
    interface = [
        f'{notice}#pragma once\n\n#include "{"engines/elementwise.h" if formulas else "nnop/plan.h"}"\n',
        *map(_interface, module.of_kind(Operator)),
        "".join(f"extern const Formula {stem}_formula;\n" for stem in formulas),
    ]
    head = f'{notice}#include "{module.path}.gen.h"\n\n#include <math.h>\n\n#include "nnop/operator.h"\n'
    files = {f"{module.path}.gen.h": "\n".join(interface)}
    parts = [head, *_definitions(module, formulas)]
    if formulas:
        code = loops.loops(f"{module.family}_{module.name}", formulas)
        parts = [head, code.declarations, *parts[1:], code.plain]
        simd = [f'{notice}#include "engines/element_loop.h"\n', code.declarations, code.simd]
        files[f"{module.path}.gen.simd.c"] = "\n".join(simd)
    return files | {f"{module.path}.gen.c": "\n".join(parts)}
