// The whole run in one strip: the device memory in use, the findings, and the selected call.

const STRIP = { width: 500, height: 30 };

class Overview {
  constructor(go) {
    const strip = byId("overview");
    strip.setAttribute("viewBox", `0 0 ${STRIP.width} ${STRIP.height}`);
    const follow = (event) => {
      const { left, width } = strip.getBoundingClientRect();
      go.index(Math.floor(((event.clientX - left) / width) * this.run.calls.length));
    };
    strip.addEventListener("pointerdown", (event) => {
      strip.setPointerCapture(event.pointerId);
      follow(event);
    });
    strip.addEventListener("pointermove", (event) => strip.hasPointerCapture(event.pointerId) && follow(event));
  }

  load(run) {
    this.run = run;
    const peaks = this.#memoryPeaks();
    const most = Math.max(...peaks);
    const step = STRIP.width / peaks.length;
    const outline = peaks.map((peak) => `V${STRIP.height - ((STRIP.height - 4) * peak) / (most || 1)} h${step}`);
    const marks = new Map();
    for (const call of run.calls.filter((each) => each.findings)) {
      const x = Math.round(this.#x(call));
      if (marks.get(x) !== "error") marks.set(x, worstOf(call.findings));
    }
    byId("peak").textContent = `device memory, at most ${size(most)}`;
    this.cursor = svg("path", { class: "cursor" });
    fill(
      byId("overview"),
      svg("title", {}, "The whole run. Click or drag to go there."),
      svg("path", { class: "held", d: `M0,${STRIP.height} ${outline.join(" ")} V${STRIP.height} z` }),
      [...marks].map(([x, severity]) =>
        svg("path", { class: severity, d: `M${x},${STRIP.height} v${-STRIP.height / 2}` }),
      ),
      this.cursor,
    );
  }

  show({ call }) {
    this.cursor.setAttribute("d", `M${this.#x(call)},0 v${STRIP.height}`);
  }

  #x(call) {
    return ((call.index + 0.5) / this.run.calls.length) * STRIP.width;
  }

  #memoryPeaks() {
    const count = this.run.calls.length;
    const changes = new Float64Array(count + 1);
    for (const block of this.run.objects.filter(takesDeviceMemory)) {
      changes[block.opened] += block.bytes;
      changes[block.closed ?? count] -= block.bytes;
    }
    const peaks = new Array(Math.min(count, STRIP.width)).fill(0);
    for (let index = 0, held = 0; index < count; index++) {
      const part = Math.floor((index * peaks.length) / count);
      held += changes[index];
      peaks[part] = Math.max(peaks[part], held);
    }
    return peaks;
  }
}
