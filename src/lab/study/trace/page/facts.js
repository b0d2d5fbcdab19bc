// What the algorithm keeps: values, spans and tables. Each has its place from the first step on, so that
// nothing below it moves.

import { data } from "./data.js";
import { add } from "./dom.js";

/** @import {Fact, Table, Trace} from "./data.js" */
/** @import {State} from "./replay.js" */

/**
 * Returns the function that draws a step.
 * @type {(panel: Element, trace: Trace) => (state: State) => void}
 */
export function factsView(panel, { scenes }) {
  /** @type {Map<string, Fact>} */
  const named = new Map();
  for (const fact of scenes.flatMap((scene) => scene.facts)) {
    if ("name" in fact) named.set(`${fact.kind} ${fact.name}`, fact);
  }
  const list = add(panel, "dl");
  const views = [...named.values()].flatMap((fact) => {
    if (fact.kind === "value") return [valueView(list, fact.name)];
    if (fact.kind === "span") return [spanView(list, fact.name)];
    return fact.kind === "table" ? [tableView(panel, fact.name)] : [];
  });
  return (state) => {
    for (const draw of views) draw(state);
  };
}

/** @type {(list: Element, name: string) => (state: State) => void} */
function valueView(list, name) {
  add(list, "dt", "", name);
  const shown = add(list, "dd");
  return (state) => {
    const known = state.values.get(name);
    shown.textContent = shown.title = known?.value ?? "–";
    // It is of an earlier window, and the algorithm has yet to bring it up to date.
    shown.classList.toggle(
      "stale",
      known !== undefined && known.window !== null && known.window !== state.window,
    );
  };
}

/** @type {(list: Element, name: string) => (state: State) => void} */
function spanView(list, name) {
  add(add(list, "dt"), "span", "spanned", name);
  const shown = add(list, "dd");
  return (state) => {
    const span = state.spans.get(name);
    shown.textContent = span?.len
      ? `${data.drawing ? "snake" : "text"}[${span.at}..${span.at + span.len}]`
      : "–";
  };
}

/** @type {(panel: Element, name: string) => (state: State) => void} */
function tableView(panel, name) {
  add(panel, "p", "caption", name);
  const table = add(add(panel, "div", "box"), "table");
  table.ariaLabel = name;
  return (state) =>
    drawTable(table, state.tables.get(name) ?? { name, keys: ["–"], entries: [], used: null });
}

/** @type {(table: Element, known: Table) => void} */
function drawTable(table, { keys, entries, used }) {
  table.replaceChildren();
  const [head, body] = [add(table, "tr"), add(table, "tr")];
  for (const key of keys ?? entries.keys()) add(head, "th", "", String(key));
  for (const [i, entry] of entries.entries()) add(body, "td", i === used ? "now" : "", String(entry));
}
