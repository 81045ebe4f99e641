// The panels below the timeline: what is selected, what is in flight after it, and what is live.

const MOST_LISTED = 100;

const card = (kind, title, ...children) => html("article", { class: kind }, html("h3", {}, title), children);
const note = (...children) => html("p", { class: "note" }, children);
const link = (text, click) => html("button", { class: "link", click }, text);
const swatch = (kind) => html("i", { class: `swatch ${kind}` });
const terms = (pairs) =>
  pairs.length > 0 &&
  html(
    "dl",
    {},
    pairs.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );

class Inspector {
  constructor(go) {
    this.go = go;
  }

  load(run) {
    this.run = run;
  }

  show({ call, task, object }) {
    fill(byId("details"), object ? this.#aboutObject(object) : this.#aboutCall(call, task)).scrollTo(0, 0);
    this.#listFlying(call);
    this.#listLive(call);
  }

  #linkTo(index) {
    const call = this.run.calls[index];
    return link(`${call.name} (call ${number(index + 1)})`, () => this.go.call(call));
  }

  #places(stack) {
    return stack.map((frame, depth) => [depth > 0 && " from ", link(frame.place, () => this.go.frame(stack, frame))]);
  }

  #aboutCall(call, chosenTask) {
    const first = call.plan !== null ? call : this.run.calls[call.phase1];
    const second = first === call ? this.run.calls[call.phase2] : call;
    const tasks = chosenTask ? [chosenTask] : ((second ?? call).tasks ?? []).slice(0, MOST_LISTED);
    const work = tasks.map((task) => this.#task(task));
    const cards = first
      ? [
          html("div", { class: "pile" }, this.#plan(this.run.plans[first.plan]), work),
          this.#phase("phase first", "Phase 1", first),
          this.#phase("phase second", "Phase 2", second),
        ]
      : [card("", "Arguments and results", this.#values(call)), work];
    return [
      html("h2", {}, call.name, " ", html("span", {}, call.sentence)),
      note(this.#places(this.run.stackOf(call))),
      html(
        "div",
        { class: "cards" },
        call.findings?.map((finding) => this.#finding(finding, call)),
        cards,
      ),
    ];
  }

  #values(call) {
    const outcome = call.status === null ? "never" : `${call.status} after ${duration(call.nanoseconds)}`;
    return terms([...call.arguments, ...call.outputs.map(([name, text]) => [`→ ${name}`, text]), ["returns", outcome]]);
  }

  #phase(kind, title, call) {
    if (!call) return card(kind, title, note("The executor is never launched."));
    return card(kind, [title, " ", this.#linkTo(call.index)], this.#values(call));
  }

  /** A column for each step, and a row for each slot of the workspace, with the intermediates that it holds. */
  #plan(plan) {
    const slots = Map.groupBy(
      plan.intermediates.filter(({ offset }) => offset !== null),
      ({ offset }) => offset,
    );
    const rows = [
      ...[...slots].sort(([a], [b]) => a - b).map(([offset, tenants]) => [`+${number(offset)}`, tenants]),
      ...plan.intermediates.filter(({ offset }) => offset === null).map((tenant) => ["in output", [tenant]]),
    ];
    const cell = (kind, row, first, last, text) =>
      html("div", { class: kind, style: { gridArea: `${row} / ${first + 2} / auto / ${last + 3}` } }, text);
    const grid = html(
      "div",
      { class: "steps" },
      plan.steps.map((step, index) => cell("step", 1, index, index, step)),
      rows.map(([name, tenants], row) => [
        cell("slot", row + 2, -1, -1, name),
        tenants.map(({ first, last, bytes, text }) =>
          bytes === null
            ? cell("tenant direct", row + 2, first, last, text)
            : cell("tenant", row + 2, first, last, `${text}, ${size(bytes)}`),
        ),
      ]),
    );
    const workspace = plan.workspace ? `Workspace: ${counted(plan.workspace, "byte")}.` : "No workspace.";
    const layout = slots.size > 0 && " A row is a slot in it.";
    const waits = plan.blocking && " Phase 2 waits, to learn the shape of the output.";
    const steps = plan.steps.length ? grid : note("There is nothing to do.");
    return card("plan", ["Plan ", html("span", {}, `${plan.core} cores`)], steps, note(workspace, layout, waits));
  }

  #task(task) {
    const waits = task.sources.map((index) => {
      const source = this.run.tasks[index];
      return ["waits for", link(`${source.label} on ${source.lane.name}`, () => this.go.task(source))];
    });
    const settler = task.settled === null ? "the end: nothing waits for it" : "a callback on its stream";
    return card(
      "work",
      [`${task.label} `, html("span", {}, `on ${task.lane.name}`)],
      terms([
        ...task.uses,
        ...waits,
        ["outcome", task.outcome + (task.nanoseconds === null ? "" : `, in ${duration(task.nanoseconds)}`)],
        ["in flight until", task.settledBy === null ? settler : this.#linkTo(task.settledBy)],
      ]),
    );
  }

  #finding(finding, call) {
    const isFirst = call.index === finding.calls[0];
    const parties = finding.related.map(({ role, name, stack, call: index }) => [
      role,
      [isFirst && index !== null ? this.#linkTo(index) : name, " at ", this.#places(stack.slice(0, 1))],
    ]);
    const moment = finding.call === "host access" && "in the host's own code, after this call";
    const times = finding.count > 1 && `${number(finding.count)} times${isFirst ? "" : "; this describes the first"}`;
    return card(
      `finding ${finding.severity}`,
      [`${finding.severity}[${finding.rule}] `, html("span", {}, [moment, times].filter(Boolean).join(", "))],
      html("p", {}, finding.message),
      terms([["at", this.#places(finding.stack)], ...parties, ...(finding.fix ? [["fix", finding.fix]] : [])]),
    );
  }

  #aboutObject(object) {
    const users = this.run.calls.filter((call) => call.objects.includes(object.index));
    const where = object.device === null ? "the host" : `device ${object.device}`;
    const life = [
      ["made by", this.#linkTo(object.opened)],
      ["ended by", this.run.calls[object.closed] ? this.#linkTo(object.closed) : "nothing"],
    ];
    const what = object.bytes === null ? object.type : `${counted(object.bytes, "byte")} on ${where}`;
    const uses = users.slice(0, MOST_LISTED).map((call) => html("li", {}, this.#linkTo(call.index)));
    return [
      html("h2", {}, object.name, " ", html("span", {}, what)),
      html(
        "div",
        { class: "cards" },
        card("", "Life", terms(life)),
        card("", `Used by ${counted(users.length, "call")}`, html("ul", {}, uses)),
      ),
    ];
  }

  #listFlying(call) {
    const tasks = this.run.tasks.filter((task) => isInFlight(task, call));
    const item = (task) => ["flying", task.label, task.lane.name, () => this.go.task(task)];
    this.#list("flying", "In flight", "", tasks, item, "The host has waited for all work so far.");
  }

  #listLive(call) {
    const objects = this.run.objects.filter((object) => isLive(object, call));
    const held = objects.filter(takesDeviceMemory).reduce((sum, block) => sum + block.bytes, 0);
    const item = (each) => [
      each.family,
      each.name,
      each.bytes !== null && size(each.bytes),
      () => this.go.object(each),
    ];
    this.#list("live", "Live", held > 0 && size(held), objects, item, "Nothing is held.");
  }

  /** The newest come first. */
  #list(id, title, total, members, describe, ifEmpty) {
    const items = members.slice(-MOST_LISTED).reverse().map(describe);
    const row = ([kind, name, detail, click]) =>
      html("li", {}, html("button", { click }, swatch(kind), html("span", {}, name), html("small", {}, detail)));
    fill(
      byId(id),
      html("h3", {}, title, " ", html("output", {}, number(members.length)), html("span", {}, total)),
      members.length ? html("ul", {}, items.map(row)) : note(ifEmpty),
      members.length > items.length && note(`and ${number(members.length - items.length)} older`),
    );
  }
}
