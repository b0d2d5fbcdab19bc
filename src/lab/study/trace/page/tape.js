// The text, with the pattern under it. Each symbol has a column of a grid.

import { data, positions } from "./data.js";
import { add } from "./dom.js";
import { placement, soughtWords } from "./replay.js";

/** @import {Spelling, Stretch, Trace} from "./data.js" */
/** @import {State} from "./replay.js" */

/** @type {Record<string, string>} */
const SIGNS = { equal: "=", different: "×", filter: "~", read: "r", fits: "✓", fails: "×" };

const spellings = [
  data.text,
  ...[...data.patterns, ...(data.drawing?.ways ?? [])].map((own) => own.spelling),
];
const glyphs = spellings.flatMap((word) => word.glyphs);
const widestLabel = Math.max(1, ...glyphs.map(({ len, label }) => (len > 1 ? 1 : label.length)));
const hasBytes = glyphs.some(({ len }) => len > 1);

/**
 * Returns the function that draws a step.
 * @type {(panel: Element, trace: Trace) => (state: State) => void}
 */
export function tapeView(panel, { scenes }) {
  const facts = scenes.flatMap((scene) => scene.facts);
  const spanNames = new Set(facts.flatMap((fact) => (fact.kind === "span" ? [fact.name] : [])));
  const actions = scenes.map((scene) => scene.action);
  const patternRows = Math.max(1, ...actions.map((own) => (own.kind === "begin" ? own.patterns.length : 0)));
  const tape = addTape(panel, "tape");
  // An index looks the pattern up without laying it anywhere, so there it has a strip of its own.
  const isLookedUp = actions.some((action) => action.kind === "transition");
  if (isLookedUp) add(panel, "p", "caption", "pattern");
  const strip = isLookedUp ? addTape(panel, "strip") : null;

  return (state) => {
    const laid = placement(state);
    tape.replaceChildren();
    drawRuler(add(tape, "div", "row ruler"));
    for (const name of spanNames) drawSpan(add(tape, "div", "row ruler"), state.spans.get(name));
    drawText(tape, state, (state.was ?? laid ?? state).marks.text);
    for (let i = 0; i < patternRows; i++) {
      const row = add(tape, "div", "row pattern");
      if (!laid?.words[i]) continue;
      drawWord(row, laid.words[i], laid.at, laid.marks.pattern);
      put(row, { at: laid.at, len: laid.words[i].symbols.length }, "wanted");
      if ("index" in state.action && patternRows === 1)
        put(row, { at: laid.at + state.action.index, len: 1 }, "paired");
    }
    if (strip) drawStrip(strip, state, patternRows);
  };
}

/** @type {(panel: Element, name: string) => HTMLElement} */
function addTape(panel, name) {
  const box = add(panel, "div", `box ${name}`);
  box.classList.toggle("has-bytes", hasBytes);
  box.style.setProperty("--cell", `${0.6 * widestLabel + 0.85}rem`);
  return box;
}

/**
 * Adds an element over some columns.
 * @type {(row: Element, stretch: Stretch, look: string, content?: string) => HTMLElement}
 */
function put(row, { at, len }, look, content = "") {
  const element = add(row, "span", look, content);
  element.style.gridColumn = `${at + 1} / span ${Math.max(len, 1)}`;
  return element;
}

/** @type {(row: Element) => void} */
function drawRuler(row) {
  for (let at = 0; at < data.text.symbols.length; at += 5) put(row, { at, len: 1 }, "", String(at));
}

/**
 * A bracket over the span, with the offsets in it.
 * @type {(row: Element, span?: Stretch) => void}
 */
function drawSpan(row, span) {
  if (span) for (const at of positions(span)) put(row, { at, len: 1 }, "spanned", String(at - span.at));
}

/**
 * Returns the cells.
 * @type {(row: Element, word: Spelling, start: number, marks: Map<number, string>) => HTMLElement[]}
 */
function drawWord(row, word, start, marks) {
  const cells = word.symbols.map((label, i) =>
    put(row, { at: start + i, len: 1 }, `cell ${marks.get(i) ?? ""}`, label),
  );
  for (const { at, len, label } of word.glyphs) {
    if (len === 1) {
      cells[at].textContent = label;
    } else {
      for (const cell of cells.slice(at, at + len)) cell.classList.add("byte");
      put(row, { at: start + at, len }, "glyph", label);
    }
  }
  return cells;
}

/**
 * The text, and under it the signs of its marks or, at a shift, the pattern where it was.
 * @type {(tape: Element, state: State, marks: Map<number, string>) => void}
 */
function drawText(tape, { action, matches, was }, marks) {
  const row = add(tape, "div", "row text");
  const cells = drawWord(row, data.text, 0, marks);
  for (const at of matches.flatMap(positions)) cells[at].classList.add("match");
  const now = positions(
    action.kind === "match" ? action.found : "len" in action ? action : { at: 0, len: 0 },
  );
  if (now.length > 0) put(row, { at: now[0], len: now.length }, "now");
  for (const [at, mark] of marks) if (mark === "fails") put(row, { at, len: 1 }, "now");

  const under = add(tape, "div", was ? "row was" : "row signs");
  if (!was) {
    for (const [at, mark] of marks) put(under, { at, len: 1 }, "", SIGNS[mark]);
  } else if (was.words.length === 1) {
    drawWord(under, was.words[0], was.at, was.marks.pattern);
    put(under, { at: was.at, len: was.words[0].symbols.length }, "wanted");
  }
}

/** @type {(strip: Element, state: State, rows: number) => void} */
function drawStrip(strip, state, rows) {
  strip.replaceChildren();
  const words = soughtWords(state);
  for (let i = 0; i < rows; i++) {
    const row = add(strip, "div", "row pattern");
    if (words[i]) drawWord(row, words[i], 0, state.marks.pattern);
    if (state.action.kind === "transition" && rows === 1) put(row, { at: state.action.index, len: 1 }, "now");
  }
}
