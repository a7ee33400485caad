/** The report's script. Its data is the `Story` of history.ts. */

/** It makes elements only for the lines in view, and puts what came from the input only into text nodes. */
export const script: string = String.raw`
"use strict";
const $ = (id) => document.getElementById(id), data = JSON.parse($("data").textContent), lineHeight = 18;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.append(...children);
  return element;
}

/** Lines, each with a text and perhaps a prefix, a class, a row of IR and a line of guest code. */
class List {
  constructor(id) {
    this.view = $(id);
    this.sheet = this.view.appendChild(make("div", ""));
    this.lines = [];
    this.view.onscroll = () => this.paint();
    this.view.onclick = ({ target }) => choose(target.closest(".line")?.line, this);
  }

  show(lines) {
    this.lines = lines;
    this.sheet.style.height = lines.length * lineHeight + "px";
    this.sheet.style.width = lines.reduce((most, line) => Math.max(most, line.prefix.length + line.text.length), 0) + 2 + "ch";
    this.paint();
  }

  paint() {
    const first = Math.floor(this.view.scrollTop / lineHeight), count = Math.ceil(this.view.clientHeight / lineHeight) + 1;
    this.sheet.replaceChildren(...this.lines.slice(first, first + count).map((line, index) => {
      const element = make("div", "line " + line.kind + " " + relation(line), make("span", "where", line.prefix), line.text);
      element.style.top = (first + index) * lineHeight + "px";
      element.line = line;
      return element;
    }));
  }

  /** Scrolls to the first line that passes a test, and says whether there is one. */
  reveal(test) {
    const index = this.lines.findIndex(test), top = index * lineHeight, { scrollTop, clientHeight } = this.view;
    if (index >= 0 && (top < scrollTop || top + 2 * lineHeight > scrollTop + clientHeight)) {
      this.view.scrollTop = top - clientHeight / 3;
    }
    this.paint();
    return index >= 0;
  }
}

const guestList = new List("guest"), beforeList = new List("before"), afterList = new List("after");
const lists = [guestList, beforeList, afterList];
let story, at, choice, picture, boxes;

/** "chosen" for the instruction, what it replaced and what replaced it; "kin" for the rest of its guest instruction. */
function relation({ value, guest }) {
  if (choice === undefined) return "";
  if (choice.values.has(value)) return "chosen";
  if (!choice.guests.has(guest)) return "";
  return value === undefined || choice.values.size === 0 ? "chosen" : "kin";
}

/** The last step up to this one that changed the IR. */
function latest(index) {
  return story.steps.findLast((step, each) => each <= index && step.runs);
}

function rowsOf(step) {
  const rows = [], runs = step?.runs ?? [];
  for (let i = 0; i < runs.length; i += 2) for (let k = 0; k < runs[i + 1]; k++) rows.push(runs[i] + k);
  return rows;
}

/** Rows as lines, marked where the other side lacks them or has them in another form. */
function compared(rows, others, kind, sign) {
  const same = new Set(others), values = new Set(others.map((row) => story.rows[row][1]));
  return rows.map((row) => {
    const [text, value, guest] = story.rows[row];
    if (value < 0) return { row, text, prefix: "", kind: "heading" };
    const [mark, prefix] = same.has(row) ? ["", "  "] : values.has(value) ? ["edited", "~ "] : [kind, sign];
    return { row, text, value, guest, prefix, kind: mark };
  });
}

function showGraph(next) {
  if (next === picture) return;
  picture = next;
  boxes = new Map();
  if (next === undefined) return $("graph").replaceChildren();
  const svg = shape("svg", { width: next.width, height: next.height }), { width, height } = data.box;
  for (const kind in next.paths) svg.append(shape("path", { class: kind, d: next.paths[kind] }));
  svg.append(shape("path", { class: "heads", d: next.nodes.map(([, x, y]) => "M" + x + " " + y + "l-4-7h8z").join("") }));
  for (const [row, x, y] of next.nodes) {
    const rect = shape("rect", { x: x - width / 2, y, width, height, rx: 4 }), label = story.rows[row][0].slice(0, -1);
    rect.onclick = () => [beforeList, afterList].forEach((list) => list.reveal((line) => line.row === row));
    rect.append(shape("title", {}, label));
    boxes.set(row, rect);
    svg.append(rect, shape("text", { x, y: y + 15 }, label.length > 6 ? label.slice(0, 5) + "…" : label));
  }
  $("graph").replaceChildren(svg);
}

function markGraph() {
  for (const rect of $("graph").querySelectorAll("rect[class]")) rect.removeAttribute("class");
  let block, first;
  for (const row of choice ? rowsOf(latest(at)) : []) {
    const [, value, guest] = story.rows[row], mark = relation({ value, guest });
    block = boxes.get(row) ?? block;
    if (value < 0 || mark === "" || block.getAttribute("class") === "chosen") continue;
    block.setAttribute("class", mark);
    if (mark === "chosen") first ??= block;
  }
  first?.scrollIntoView({ block: "center", inline: "center" });
}

/** Whether the run ended at the checks of this step, as against in a later step that never finished. */
function failedAt(index) {
  const { failure, steps } = story;
  return index === steps.length - 1 && failure?.invariant !== undefined;
}

function showClaims(step) {
  const broken = failedAt(at) ? story.failure.invariant : undefined, claims = [...step.claims];
  if (broken !== undefined && !claims.includes(broken)) claims.push(broken);
  // The checks stop at the first that fails.
  const reached = broken === undefined ? claims.length : claims.indexOf(broken);
  $("claims").replaceChildren(...claims.map((name, index) =>
    name === broken ? make("span", "broken", "✗ " + name)
      : step.checked && index < reached ? make("span", "held", "✓ " + name)
      : make("span", "unchecked", name + " (not checked)")
  ));
}

function showStep(index) {
  const step = story.steps[at = index];
  if (step === undefined) return;
  const old = rowsOf(latest(index - 1)), now = rowsOf(latest(index)), first = step.kind === "frontend";
  const counts = step.kind === "backend" ? "" : !step.runs ? "changed nothing, "
    : step.instructions + " instructions" +
      (first ? ", " : " (" + step.added + " added, " + step.removed + " removed, " + step.edited + " edited), ");
  $("name").textContent = step.name + ": " + counts + step.milliseconds.toFixed(2) + " ms";
  showClaims(step);
  $("before-title").textContent = "Before " + step.name;
  $("after-title").textContent = step.output ? "Output" : "After " + step.name;
  beforeList.show(compared(old, now, "removed", "- "));
  afterList.show(step.output?.map((text) => ({ text, prefix: "", kind: "" })) ?? compared(now, first ? now : old, "added", "+ "));
  [...$("steps").children].forEach((button, each) => button.setAttribute("aria-current", each === index));
  $("steps").children[index].scrollIntoView({ block: "nearest" });
  showGraph(story.pictures[latest(index)?.picture]);
  if (choice) return follow();
  for (const list of [beforeList, afterList]) list.reveal(({ kind }) => kind !== "" && kind !== "heading");
  markGraph();
}

/** Brings what is chosen into view, in every list but the one that it was chosen in. */
function follow(except) {
  for (const list of lists) {
    if (list === except) list.paint();
    else list.reveal((line) => relation(line) === "chosen") || list.reveal((line) => relation(line) !== "");
  }
  markGraph();
}

/** A value, with all that it replaced and all that replaced it. */
function lineage(value) {
  const earlier = new Set([value]), later = new Set([value]);
  for (const step of story.steps) for (const [old, heir] of step.replaced ?? []) if (later.has(old)) later.add(heir);
  for (const step of story.steps.toReversed()) {
    for (const [old, heir] of step.replaced ?? []) if (earlier.has(heir)) earlier.add(old);
  }
  return new Set([...earlier, ...later]);
}

/** Lists what each step did to what is chosen. */
function showTrail() {
  const events = [], most = 200, width = story.steps.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  let had = new Map();
  story.steps.forEach((step, index) => {
    const count = events.length;
    if (choice && step.runs) {
      const has = new Map();
      for (const row of rowsOf(step)) {
        const [text, value, guest] = story.rows[row];
        if (value >= 0 && relation({ value, guest }) === "chosen") has.set(value, text);
      }
      for (const [value, text] of had) if (!has.has(value)) events.push([index, "minus", "- " + text]);
      for (const [value, text] of has) {
        if (had.get(value) !== text) events.push(had.has(value) ? [index, "tilde", "~ " + text] : [index, "plus", "+ " + text]);
      }
      had = has;
    }
    $("steps").children[index].classList.toggle("touched", events.length > count);
  });
  $("trail").replaceChildren(...events.slice(0, most).map(([index, kind, text]) => {
    const element = make("div", "", story.steps[index].name.padEnd(width + 2), make("span", kind, text));
    element.onclick = () => showStep(index);
    return element;
  }));
  if (events.length > most) $("trail").append("and " + (events.length - most) + " more");
  if (events.length === 0) $("trail").append(choice ? "No IR has this origin." : "What each step did to the chosen instruction is listed here.");
}

function choose(line, list) {
  const values = line?.value === undefined ? new Set() : lineage(line.value), guests = new Set([line?.guest]);
  for (const [, value, guest] of story.rows) if (values.has(value)) guests.add(guest);
  for (const none of [-1, undefined]) guests.delete(none);
  choice = line?.guest === undefined ? undefined : { values, guests };
  showTrail();
  follow(list);
}

function stepButton(step, index) {
  const counts = [["plus", "+", step.added], ["minus", "−", step.removed], ["tilde", "~", step.edited]];
  const button = make(
    "button",
    failedAt(index) ? "failed" : step.runs || step.kind === "backend" ? "" : "idle",
    make("span", "", (failedAt(index) ? "✗ " : "") + step.name),
    ...counts.filter(([, , count]) => count).map(([kind, sign, count]) => make("small", kind, sign + count)),
    make("small", "time", step.milliseconds.toFixed(step.milliseconds < 100 ? 1 : 0) + " ms"),
  );
  button.title = step.name;
  button.onclick = () => showStep(index);
  return button;
}

function showStory(index) {
  story = data.stories[$("story").selectedIndex = index];
  choice = undefined;
  const width = story.guest.reduce((widest, [where]) => Math.max(widest, where.length), 0);
  guestList.show(story.guest.map(([where, text], guest) => ({ text, guest, prefix: where.padStart(width) + "  ", kind: "" })));
  for (const list of [beforeList, afterList]) list.show([]);
  for (const id of ["name", "claims", "before-title", "after-title"]) $(id).replaceChildren();
  $("failure").textContent = story.failure ? "error: " + story.failure.message : "";
  $("steps").replaceChildren(...story.steps.map(stepButton));
  showGraph(undefined);
  showTrail();
  showStep(story.failure ? story.steps.length - 1 : 0);
}

document.title = ($("input").textContent = data.input) + " - crosslane";
for (const { name, failure } of data.stories) $("story").append(make("option", "", (failure ? "✗ " : "") + name));
$("story").onchange = ({ target }) => showStory(target.selectedIndex);
onresize = () => lists.forEach((list) => list.paint());
onkeydown = (event) => {
  const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (story === undefined || event.target === $("story")) return;
  if (event.key === "Escape") choose(undefined);
  if (move === undefined) return;
  event.preventDefault();
  if (story.steps[at + move]) showStep(at + move);
};
if (data.stories.length === 0) $("name").textContent = "Nothing was compiled.";
else showStory(Math.max(0, data.stories.findIndex(({ failure }) => failure)));
`;
