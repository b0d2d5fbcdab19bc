// What has happened after some steps.
"use strict";

/** @typedef {{kind: string, [field: string]: any}} Fact */
/** @typedef {{kind: string, at?: number, len?: number, index?: number, [field: string]: any}} Step */
/** @typedef {{algorithm: string, steps: [Step, Fact[]][]}} Trace */
/** @typedef {ReturnType<typeof initialState>} State */
/** @typedef {[number, number]} Point */

/** @type {{text: string[], patterns: {name: ?string, symbols: string[]}[], labels: Record<string, string>, drawing: ?Point[][], traces: Trace[]}} */
const data = JSON.parse(document.body.dataset.traces);
/** @type {Record<string, string>} */
const MARKS = { equal: "=", differ: "×", filter: "~", read: "r" };

/** @type {(step: Step, position: number) => boolean} */
function covers({ at, len = 1 }, position) {
  return at <= position && position < at + len;
}

/** @returns {Record<string, any>} */
function initialState() {
  return {
    pattern: 0, hasBegun: false, window: null, walked: null, now: null, ends: null, said: "Ready.",
    marks: new Map(), matches: [], comparisons: 0, reads: 0,
    values: new Map(), tables: new Map(), spans: new Map(),
    depths: new Map(), edges: new Map(), links: new Map(), visited: null, taken: null,
  };
}

/** @type {(state: State, step: Step) => void} */
function act(state, step) {
  const { kind, at, len = 1, index } = step;
  state.now = kind in MARKS ? step : null;
  state.ends = kind === "ends" ? step : kind === "match" ? state.ends : null;
  if (kind === "begin") {
    Object.assign(state, { pattern: step.pattern, hasBegun: true, window: null, walked: null, said: "The search begins." });
    [state.marks, state.spans, state.values].forEach((map) => map.clear());
  } else if (kind === "window") {
    state.said = state.window === null ? `Window at ${at}.` : `Shift by ${at - state.window}, to ${at}.`;
    state.window = at;
    state.marks.clear();
  } else if (kind === "match") {
    state.said = `Match at ${at}.`;
    state.matches.push(step);
  } else if (kind === "say" || kind === "ends") {
    state.said = step.text;
    state.pattern = step.pattern ?? state.pattern;
  } else if (kind === "transition") {
    Object.assign(state, { walked: index, said: `Follow the transition by pattern[${index}].` });
    state.reads += 1;
    state.comparisons += 1;
  } else if (kind in MARKS) {
    const place = len === 1 ? `text[${at}]` : `text[${at}..${at + len}]`;
    const outcome = { equal: ": equal", differ: ": different", filter: ", all at once" }[kind];
    state.said = kind === "read" ? `Read ${place}.` : `Compare pattern[${index}] with ${place}${outcome}.`;
    state.reads += len;
    state.comparisons += kind === "read" ? 0 : len;
    for (let i = at; i < at + len; i++) if (kind !== "read" || !state.marks.has(i)) state.marks.set(i, kind);
  }
}

/** @type {(state: State, fact: Fact, step: Step) => void} */
function learn(state, fact, step) {
  const { kind, name, from, to } = fact;
  if (kind === "value") state.values.set(name, { value: fact.value, window: state.window });
  if (kind === "span") state.spans.set(name, fact);
  if (kind === "table") state.tables.set(name, { used: fact.used, entries: fact.entries });
  if (kind === "state") {
    state.depths.set(fact.state, fact.depth);
    for (const [symbol, to] of fact.edges) learn(state, { kind: "edge", from: fact.state, symbol, to }, step);
  }
  if (kind === "link") state.links.set(from, to);
  if (kind === "edge") {
    state.edges.set(`${from} ${fact.symbol}`, fact);
    if (from === state.visited) state.taken = [from, to];
  }
  if (kind === "visit") {
    state.taken = step.kind === "transition" ? [state.visited, fact.state] : null;
    state.visited = fact.state;
  }
}

/** The state after `count` steps beyond the first, which only sets the scene. @type {(trace: Trace, count: number) => State} */
function replay(trace, count) {
  const state = initialState();
  for (const [step, facts] of trace.steps.slice(0, count + 1)) {
    for (const table of state.tables.values()) table.used = null;
    act(state, step);
    for (const fact of facts) learn(state, fact, step);
  }
  return state;
}

