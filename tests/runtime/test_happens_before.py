"""Random programs, judged by the checker and by a brute-force model: a graph of calls, and sets of bytes."""

import itertools
import random
from dataclasses import dataclass, field

import pytest

from pyacl_sim import *
from pyacl_sim import Device
from tests.runtime import calls

STREAMS, EVENTS, BUFFERS, FLOATS = 3, 2, 2, 48


@dataclass(eq=False)
class Node:
    line: int
    after: list
    kind: str  # "host", "free" or "task"
    reads: set = field(default_factory=set)
    writes: set = field(default_factory=set)
    unreleased: bool = False  # a wait whose record has not been made yet

    def ancestors(self):
        found, pending = set(), list(self.after)
        while pending:
            node = pending.pop()
            if node not in found:
                found.add(node)
                pending += node.after
        return found

    def is_blocked(self):
        return any(node.unreleased for node in {self} | self.ancestors())


class Program:
    """Writes a program, one step to a line, and the graph of what comes before what."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines, self.nodes = [], []
        self.host = Node(0, [], "host")
        self.tails, self.records, self.gates = [self.host] * STREAMS, {}, {}
        steps = [self.scan] * 4 + [self.fill, self.copy, self.download, self.upload, self.synchronise, self.gate]
        steps += [self.record, self.wait] * 4 + [self.synchronise_event, self.release]
        for _ in range(self.random.randrange(4, 30)):
            self.random.choice(steps)(self.random.randrange(STREAMS))
        while self.gates:
            self.release(None)
        self.host_call("free", "aclrtFree(buffers[0])", writes=self.touch(0, 0, FLOATS))

    def add(self, kind, text, after, **memory):
        self.lines.append(text)
        self.nodes.append(Node(len(self.lines), after, kind, **memory))
        return self.nodes[-1]

    def task(self, stream, text, after=(), **memory):
        self.tails[stream] = self.add("task", text, [self.tails[stream], self.host, *after], **memory)
        return self.tails[stream]

    def host_call(self, kind, text, after=(), **memory):
        self.host = self.add(kind, text, [self.host, *after], **memory)

    def touch(self, buffer, first, count):
        return {(buffer, first + i) for i in range(count)}

    def range(self, count):
        buffer, first = self.random.randrange(BUFFERS), self.random.randrange(FLOATS - count + 1)
        return f"buffers[{buffer}] + {4 * first}", self.touch(buffer, first, count)

    def view(self, shape):
        strides = [self.random.choice([4, 6, 8, 12]), self.random.choice([-1, 1, 2, 3])]
        places = [i * strides[0] + j * strides[1] for i in range(shape[0]) for j in range(shape[1])]
        buffer, offset = self.random.randrange(BUFFERS), self.random.randrange(-min(places), FLOATS - max(places))
        return f"view(buffers[{buffer}], {shape}, {strides}, {offset})", {(buffer, offset + place) for place in places}

    def scan(self, stream):
        shape = [self.random.randint(1, 4), self.random.randint(1, 2)]
        (source, reads), (target, writes) = self.view(shape), self.view(shape)
        self.task(stream, f"scan(streams[{stream}], {source}, {target}, {shape})", reads=reads, writes=writes)

    def fill(self, stream):
        count = self.random.choice([1, 4, 30])
        target, writes = self.range(count)
        self.task(stream, f"fill({target}, 0, streams[{stream}], {4 * count})", writes=writes)

    def copy(self, stream):
        (source, reads), (target, writes) = self.range(5), self.range(5)
        if source != target:
            self.task(stream, f"copy({target}, {source}, streams[{stream}], 20)", reads=reads, writes=writes)

    def download(self, _):
        source, reads = self.range(3)
        self.host_call("host", f"read({source}, 12)", reads=reads)

    def upload(self, _):
        target, writes = self.range(3)
        self.host_call("host", f"aclrtMemset({target}, 12, 0, 12)", writes=writes)

    def synchronise(self, stream):
        if not self.tails[stream].is_blocked():
            blocking, polling = (
                f"aclrtSynchronizeStream(streams[{stream}])",
                f"while answer(aclrtStreamQuery, c_int, streams[{stream}]): pass",
            )
            self.host_call("host", self.random.choice([blocking, polling]), [self.tails[stream]])

    def record(self, stream):
        event = self.random.randrange(EVENTS)
        self.records[event] = self.task(stream, f"aclrtRecordEvent(events[{event}], streams[{stream}])")

    def wait(self, stream):
        if self.records:
            event = self.random.choice(list(self.records))
            self.task(stream, f"aclrtStreamWaitEvent(streams[{stream}], events[{event}])", [self.records[event]])

    def synchronise_event(self, _):
        for event, record in self.records.items():
            if not record.is_blocked():
                return self.host_call("host", f"aclrtSynchronizeEvent(events[{event}])", [record])
        return None

    def gate(self, stream):
        name = f"gate{len(self.lines)}"
        self.gates[name] = self.task(
            stream, f"{name} = make.flag_event(); aclrtStreamWaitEvent(streams[{stream}], {name})"
        )
        self.gates[name].unreleased = True

    def release(self, stream):
        if not self.gates:
            return
        name = self.random.choice(list(self.gates))
        wait = self.gates.pop(name)
        if stream is None or wait in {self.tails[stream]} | self.tails[stream].ancestors():
            wait.after.append(self.add("task", f"aclrtRecordEvent({name}, make.stream())", [self.host]))
        else:
            wait.after.append(self.task(stream, f"aclrtRecordEvent({name}, streams[{stream}])"))
        wait.unreleased = False

    def conflicts(self):
        """Each as (rule, earlier line, later line)."""
        ancestors = {node: node.ancestors() for node in self.nodes}
        rules = {"task": "stream-race", "host": "missing-sync", "free": "free-in-flight"}
        return {
            (rules[b.kind], a.line, b.line)
            for a, b in itertools.combinations(self.nodes, 2)
            if (a.writes & (b.reads | b.writes) or a.reads & b.writes)
            and a not in ancestors[b]
            and b not in ancestors[a]
        }

    def stood_behind_a_gate(self, line):
        return any(ancestor.line > line for ancestor in self.nodes[line - 1].ancestors())


def run(program):
    with Device(), calls.Resources() as make:

        def view(address, shape, strides, offset):
            tensor = aclCreateTensor(shape, 2, ACL_FLOAT, strides, offset, ACL_FORMAT_ND, [FLOATS], 1, address)
            make.callback(aclDestroyTensor, tensor)
            return tensor

        def scan(stream, source, target, shape):
            indices = make.tensor(make.memory(64, None), shape, ACL_INT32)
            assert make.launch(stream, aclnnCummax, source, 0, target, indices) == 0

        buffers = [calls.answer(aclrtMalloc, c_void_p, 4 * FLOATS, 0, position=0), make.memory(4 * FLOATS)]
        aclrtMemset(buffers[0], 4 * FLOATS, 0, 4 * FLOATS)
        names = {"make": make, "view": view, "scan": scan, "buffers": buffers}
        names |= {"streams": [None, make.stream(), make.stream()], "events": [make.event(), make.plain_event()]}
        exec(compile("\n".join(program.lines), "program", "exec"), vars(calls) | names)
        assert aclrtSynchronizeDevice() == 0


def line_of(stack):
    return next(frame.line for frame in stack if frame.file.endswith("program"))


@pytest.mark.parametrize("batch", range(8))
def test_checker_agrees_with_the_model(simulator, findings, batch):
    clean = 0
    for seed in range(100 * batch, 100 * batch + 100):
        program, verdicts = Program(seed), []
        for schedule in "eager", "lazy", "random":
            simulator.restart(schedule=schedule, seed=seed)
            run(program)
            raised = [finding for finding in findings.take_all() if finding.rule != "partial-overlap"]
            verdicts.append({(f.rule, line_of(f.related["launched"].stack), line_of(f.stack)) for f in raised})

        listing = f"seed {seed}\n" + "\n".join(f"{number} {line}" for number, line in enumerate(program.lines, 1))
        expected, found = program.conflicts(), verdicts[0]
        assert verdicts == [found] * 3, listing
        assert {(rule, *sorted(lines)) for rule, *lines in found} <= expected, listing
        # Of several calls that wrote some bytes in turn, only the last is named; so only the culprits must all be.
        culprits = {(rule, line) for rule, _, line in found}
        for rule, first, second in expected:
            assert (rule, second) in culprits or ((rule, first) in culprits and program.stood_behind_a_gate(first)), (
                listing
            )
        clean += not expected
    assert 5 < clean < 95
