// What has happened after some steps.

import { data, positions } from "./data.js";

/** @import {Action, Edge, EndTest, Fact, Found, Spelling, Stretch, Table, Trace} from "./data.js" */

/** How each position of the text, and each of the pattern, has been looked at in one window. */
class Marks {
  /** @type {Map<number, string>} */
  text = new Map();
  /** @type {Map<number, string>} */
  pattern = new Map();
}

/** @typedef {{at: number, words: Spelling[], marks: Marks}} Placement */

export class State {
  /** @type {Action} */
  action = { kind: "say" };
  words = "";
  /** The numbers of the patterns that are searched for. */
  sought = data.patterns.length === 1 ? [0] : [];
  /** @type {number | null} */
  window = null;
  marks = new Marks();
  /** @type {Placement | null} At a shift, the window that it leaves. */
  was = null;
  /** @type {EndTest | null} At a test of the ends, and at its match. */
  ends = null;
  /** @type {Found[]} */
  matches = [];
  comparisons = 0;
  reads = 0;

  /** @type {Map<string, {value: string, window: number | null}>} */
  values = new Map();
  /** @type {Map<string, Table>} */
  tables = new Map();
  /** @type {Map<string, Stretch>} */
  spans = new Map();

  /** @type {Map<number, number>} The depth of each of the automaton's states. */
  depths = new Map();
  /** @type {Map<string, Edge>} */
  edges = new Map();
  /** @type {Map<number, number>} */
  links = new Map();
  /** @type {number | null} */
  visited = null;
  /** @type {{from: number | null, to: number} | null} The transition that this step makes or follows. */
  taken = null;
}

/** @type {(trace: Trace, step: number) => State} */
export function replay(trace, step) {
  const state = new State();
  for (const { action, words, facts } of trace.scenes.slice(0, step + 1)) {
    state.words = words;
    act(state, action);
    for (const fact of facts) learn(state, fact);
  }
  return state;
}

/**
 * Where the pattern lies against the text, if it does.
 * @type {(state: State) => Placement | null}
 */
export function placement(state) {
  const { action, ends, window } = state;
  const at = action.kind === "match" ? action.found.at : (ends?.at ?? window);
  if (at === null) return null;
  if (ends && data.drawing) {
    const { spelling } = data.drawing.ways[ends.way];
    return { at, words: [spelling], marks: endMarks(ends, at, spelling.symbols.length) };
  }
  return { at, words: soughtWords(state), marks: at === window ? state.marks : new Marks() };
}

/** @type {(state: State) => Spelling[]} */
export function soughtWords(state) {
  return state.sought.map((number) => data.patterns[number].spelling);
}

/** @type {(test: EndTest, at: number, len: number) => Marks} */
function endMarks({ fits }, at, len) {
  const looks = Array(len).fill("equal");
  if (fits) [looks[0], looks[len - 1]] = fits.map((own) => (own ? "fits" : "fails"));
  return { pattern: new Map(looks.entries()), text: new Map(looks.map((look, i) => [at + i, look])) };
}

/** @type {(state: State, action: Action) => void} */
function act(state, action) {
  state.action = action;
  state.was = state.taken = null;
  if (action.kind !== "match") state.ends = null;
  for (const table of state.tables.values()) table.used = null;

  switch (action.kind) {
    case "begin":
      state.sought = action.patterns;
      state.window = null;
      state.marks = new Marks();
      for (const known of [state.values, state.tables, state.spans]) known.clear();
      break;
    case "window":
      if (state.window !== null)
        state.was = { at: state.window, words: soughtWords(state), marks: state.marks };
      state.window = action.at;
      state.marks = new Marks();
      break;
    case "equal":
    case "different":
    case "filter":
      state.comparisons += action.len;
      state.reads += action.len;
      for (const at of positions(action)) state.marks.text.set(at, action.kind);
      // Of two patterns that are searched for at once, it is not known which is meant.
      if (state.sought.length === 1) state.marks.pattern.set(action.index, action.kind);
      break;
    case "read":
      state.reads += action.len;
      for (const at of positions(action)) state.marks.text.set(at, state.marks.text.get(at) ?? "read");
      break;
    case "transition":
      state.comparisons += 1;
      state.reads += 1;
      if (state.sought.length === 1) state.marks.pattern.set(action.index, "read");
      break;
    case "ends":
      state.ends = action;
      break;
    case "match":
      state.matches.push(action.found);
      break;
    case "done":
      state.comparisons = action.comparisons;
      state.reads = action.reads;
      state.matches = action.matches;
  }
}

/** @type {(state: State, fact: Fact) => void} */
function learn(state, fact) {
  switch (fact.kind) {
    case "value":
      state.values.set(fact.name, { value: fact.value, window: state.window });
      break;
    case "table":
      state.tables.set(fact.name, { ...fact });
      break;
    case "span":
      state.spans.set(fact.name, fact);
      break;
    case "state":
      state.depths.set(fact.state, fact.depth);
      for (const [label, to] of fact.edges)
        state.edges.set(`${fact.state} ${label}`, { from: fact.state, label, to });
      break;
    case "edge":
      state.edges.set(`${fact.from} ${fact.label}`, fact);
      state.taken = fact;
      break;
    case "link":
      state.links.set(fact.from, fact.to);
      break;
    case "visit":
      if (state.action.kind === "transition") state.taken = { from: state.visited, to: fact.state };
      state.visited = fact.state;
  }
}
