// Shows explorers and questions. Python made every picture, number and position: see
// explorers/base.py. Frames come from the kernel in a notebook, and from files on a page.

const PATIENCE_MS = 800;
const MOST_WANTED = 200;

// Returns a function that puts back a state which "errorlab-changed" has told of.
function show(host, html, setup, source) {
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = html;
  const box = root.lastElementChild;
  box.addEventListener("keydown", (event) => keepKeyFromNotebook(event, host));
  const tell = (detail) => host.dispatchEvent(new CustomEvent("errorlab-changed", { detail }));
  return box.matches(".question") ? question(box, source, tell) : explorer(box, setup, source, tell);
}

// A notebook takes letters as commands, and Shift+Enter would run this cell again.
function keepKeyFromNotebook(event, host) {
  const cell = host.closest(".jp-Cell, .code_cell");
  if (!cell || event.ctrlKey || event.metaKey || event.key === "Escape") return;
  event.stopPropagation();
  if (event.key === "Enter" && event.shiftKey) {
    event.preventDefault();
    cell.focus({ preventScroll: true });
    const down = { key: "ArrowDown", keyCode: 40, which: 40, bubbles: true, cancelable: true };
    cell.dispatchEvent(new KeyboardEvent("keydown", down));
  }
}

// An answer is told in words, so it survives a new order of the options, and lapses when the
// question or that option is reworded.
function question(box, source, tell) {
  const buttons = [...box.querySelectorAll("button")];
  const reasons = box.querySelector("[role=status]");
  const inWords = (button) => `${box.querySelector("#prompt").textContent}\n${button.textContent}`;

  function reveal(picked) {
    reasons.append(picked.nextElementSibling.content);
    for (const button of buttons) button.setAttribute("aria-disabled", true);
    picked.setAttribute("aria-pressed", true);
  }

  function bringIntoView() {
    for (const part of [reasons, reasons.firstElementChild]) {
      part.scrollIntoView({ block: "nearest", behavior: "instant" });
    }
  }

  for (const picked of buttons) {
    picked.addEventListener("click", () => {
      if (reasons.hasChildNodes()) return;
      reveal(picked);
      tell(inWords(picked));
      // A notebook first scrolls to the cell that was clicked, and would undo ours.
      if (source.name === "in-notebook") requestAnimationFrame(() => setTimeout(bringIntoView));
      else bringIntoView();
    });
  }
  return (answer) => {
    const picked = buttons.find((button) => inWords(button) === answer);
    if (picked) reveal(picked);
  };
}

// A state is a list with one position for each control.
function explorer(box, { start, controls, handles, first }, source, tell) {
  const all = (selector) => [...box.querySelectorAll(selector)];
  const [inputs, panels, layers, cells] = ["input, select", ".panel", "g", "dd"].map(all);
  const everyControl = [...controls.keys()];
  const gestures = [...everyControl.map((c) => [c]), ...handles.map((handle) => handle.sets)];
  const frames = new Map();
  let state = start, shown = [], inUse = false, askedAt = null, askedFor, alarm;

  const numberOf = (state, of = everyControl) =>
    of.reduce((number, c) => number * controls[c].texts.length + state[c], 0);
  const lookUp = (table, state) => table.rows[numberOf(state, table.of)];
  const span = ({ limits, texts }, state) => limits ? lookUp(limits, state) : [0, texts.length - 1];
  const withinLimits = (state) => state.map((position, c) => {
    const [low, high] = span(controls[c], state);
    return Math.max(low, Math.min(position, high));
  });
  const reachedBy = (gesture) => gesture
    .reduce((states, c) => states.flatMap((s) => controls[c].texts.map((_, p) => s.with(c, p))), [state])
    .map(withinLimits);
  const nearestFirst = (items, distance) =>
    items.map((item) => [distance(item), item]).sort((a, b) => a[0] - b[0]).map((pair) => pair[1]);

  function moveTo(next) {
    state = withinLimits(next);
    inputs.forEach(showControl);
    for (const [h, ring] of rings.entries()) {
      const [x, y] = lookUp(handles[h].places, state);
      Object.assign(ring.style, { left: `${x}%`, bottom: `${y}%` });
    }
    draw(numberOf(state));
    if (!frames.has(numberOf(state))) alarm ??= setTimeout(stall, PATIENCE_MS);
  }

  function showControl(input, c) {
    const { texts, limits } = controls[c];
    if (limits) {
      const [min, max] = span(controls[c], state), step = 100 / (texts.length - 1);
      Object.assign(input, { min, max });
      Object.assign(input.style, { marginLeft: `${min * step}%`, width: `${(max - min) * step}%` });
    }
    input.value = state[c];
    if (input.type !== "range" || input.getAttribute("aria-valuetext") === texts[state[c]]) return;
    input.setAttribute("aria-valuetext", texts[state[c]]);
    input.previousElementSibling.textContent = texts[state[c]];
  }

  function draw(number) {
    if (!frames.has(number)) return;
    const { pieces, numbers } = frames.get(number);
    pieces.forEach((piece, n) => piece === shown[n] || (layers[n].innerHTML = piece));
    numbers.forEach((text, n) => text === cells[n].textContent || (cells[n].textContent = text));
    shown = pieces;
    alarm = clearTimeout(alarm);
    delete box.dataset.stalled;
    if (number !== numberOf(state)) alarm = setTimeout(stall, PATIENCE_MS);
  }

  function stall() {
    box.dataset.stalled = source.name;
  }

  function keep(batch) {
    for (const [number, frame] of Object.entries(batch)) frames.set(Number(number), frame);
  }

  // Asks for whatever one gesture could reach next. One request at a time, so that a fast drag
  // cannot build a queue. A request that seems lost no longer counts.
  function ask() {
    if (askedAt !== null && performance.now() - askedAt < PATIENCE_MS) return;
    const missing = gestures.flatMap(reachedBy).filter((s) => !frames.has(numberOf(s)));
    const sorted = nearestFirst(missing, (s) => Math.hypot(...s.map((p, c) => p - state[c])));
    const wanted = [...new Set(sorted.map((s) => numberOf(s)))].slice(0, MOST_WANTED);
    if (!wanted.length) return;
    [askedAt, askedFor] = [performance.now(), numberOf(state)];
    source.ask(wanted);
  }

  function use(next = state) {
    inUse = true;
    moveTo(next);
    if (frames.has(numberOf(state))) requestAnimationFrame(() => setTimeout(ask));
    else ask();
  }

  // A mouse takes the nearest ring from anywhere in its panel. A finger must touch the ring,
  // so that the page can still be scrolled.
  function grab(event, panel) {
    const own = handles.filter((handle) => panels[handle.panel] === panel);
    const scrolls = event.pointerType !== "mouse" && !event.target.matches(".handle");
    if (!own.length || event.button || scrolls) return;
    const gap = (handle, state, pointer, area) => {
      const [x, y] = lookUp(handle.places, state);
      return [area.left + area.width * x / 100 - pointer.x, area.bottom - area.height * y / 100 - pointer.y];
    };
    const area = panel.getBoundingClientRect();
    const [handle] = nearestFirst(own, (handle) => Math.hypot(...gap(handle, state, event, area)));
    const [dx, dy] = gap(handle, state, event, area), states = [state, ...reachedBy(handle.sets)];
    event.preventDefault();
    inputs[handle.sets[0]].focus({ preventScroll: true });
    panel.setPointerCapture(event.pointerId);
    panel.onpointermove = ({ x, y }) => {
      const target = { x: x + dx, y: y + dy };
      use(nearestFirst(states, (s) => Math.hypot(...gap(handle, s, target, area)))[0]);
    };
    panel.onlostpointercapture = () => {
      panel.onpointermove = null;
      tellState();
    };
  }

  const tellState = () => tell(state.map((position, c) => controls[c].texts[position]));

  const rings = handles.map(({ panel }) => panels[panel].appendChild(
    Object.assign(document.createElement("div"), { className: "handle" })));
  for (const panel of panels) panel.onpointerdown = (event) => grab(event, panel);
  inputs.forEach((input, c) => (input.oninput = () => use(state.with(c, Number(input.value)))));
  box.addEventListener("change", tellState);
  // A value has the room of the longest, so that its label wraps in the same way throughout.
  for (const [c, { texts }] of controls.entries()) {
    if (inputs[c].type !== "range") continue;
    inputs[c].previousElementSibling.style.width = `${Math.max(...texts.map((t) => t.length))}ch`;
  }

  // Asking ahead goes on only while the explorer is in use, to leave Python free for other cells.
  for (const type of ["pointerenter", "focusin"]) box.addEventListener(type, () => use());
  for (const type of ["pointerleave", "focusout"]) box.addEventListener(type, () => (inUse = false));
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && ask()).observe(box);
  source.listen((batch) => {
    keep(batch);
    askedAt = null;
    const here = frames.has(numberOf(state));
    draw(here ? numberOf(state) : askedFor);
    if (inUse || !here) ask();
  });
  keep(first);
  moveTo(start);
  return (values) => {
    const positions = controls.map(({ texts }, c) => texts.indexOf(values[c]));
    if (positions.includes(-1)) return;
    moveTo(positions);
    ask();
  };
}

function fromKernel(model) {
  return {
    name: "in-notebook",
    ask: (wanted) => model.send(wanted),
    listen: (receive) => model.on("msg:custom", receive),
  };
}

function fromFiles(url, { name, perFile }) {
  const requested = new Set();
  let receive;
  async function load(file) {
    requested.add(file);
    try {
      const { body } = await fetch(`${url}/${name}/${file}.frames`);
      receive(await new Response(body.pipeThrough(new DecompressionStream("gzip"))).json());
    } catch {
      requested.delete(file); // The explorer says that it has stalled, and the next move retries.
    }
  }
  return {
    name: "on-page",
    ask: (wanted) => wanted.map((n) => Math.floor(n / perFile)).forEach((f) => requested.has(f) || load(f)),
    listen: (listener) => (receive = listener),
  };
}

if (!customElements.get("errorlab-live")) {
  customElements.define("errorlab-live", class extends HTMLElement {
    connectedCallback() {
      if (this.shadowRoot) return;
      const setup = JSON.parse(this.dataset.setup);
      const source = fromFiles(this.dataset.url, setup);
      this.restore = show(this, this.firstElementChild.innerHTML, setup, source);
    }
  });
}

export default {
  render({ model, el }) {
    const host = el.appendChild(document.createElement("div"));
    show(host, model.get("html"), model.get("setup"), fromKernel(model));
  },
};
