// What the command wrote into the page. `narration.rs` makes the scenes.

/** @typedef {{at: number, len: number}} Stretch */
/** @typedef {{symbols: string[], glyphs: (Stretch & {label: string})[]}} Spelling */
/** @typedef {Stretch & {way: number | null}} Found */
/** @typedef {{at: number, way: number, fits: [boolean, boolean] | null}} EndTest */
/** @typedef {{name: string, keys: string[] | null, entries: number[], used: number | null}} Table */
/** @typedef {{from: number, label: string, to: number}} Edge */
/** @typedef {[number, number]} Point */
/** @typedef {{name: string, points: Point[], spelling: Spelling, inside: number}} Way */
/** @typedef {{snake: Point[], ways: Way[]}} Drawing */

/**
 * @typedef {{kind: "say"}
 *   | {kind: "begin", patterns: number[]}
 *   | {kind: "window", at: number}
 *   | {kind: "equal" | "different" | "filter", index: number} & Stretch
 *   | {kind: "read"} & Stretch
 *   | {kind: "transition", index: number}
 *   | {kind: "ends"} & EndTest
 *   | {kind: "match", found: Found}
 *   | {kind: "done", comparisons: number, reads: number, matches: Found[]}} Action
 */

/**
 * @typedef {{kind: "value", name: string, value: string}
 *   | {kind: "table"} & Table
 *   | {kind: "span", name: string} & Stretch
 *   | {kind: "state", state: number, depth: number, edges: [string, number][]}
 *   | {kind: "edge"} & Edge
 *   | {kind: "link", from: number, to: number}
 *   | {kind: "visit", state: number}} Fact
 */

/** @typedef {{action: Action, words: string, facts: Fact[]}} Scene */
/** @typedef {{algorithm: string, scenes: Scene[]}} Trace */

/** @type {{text: Spelling, patterns: {name: string | null, spelling: Spelling}[], drawing: Drawing | null, traces: Trace[]}} */
export const data = JSON.parse(document.querySelector("main")?.dataset.traces ?? "");

/**
 * The positions of a stretch that are in the text.
 * @type {(stretch: Stretch) => number[]}
 */
export function positions({ at, len }) {
  return Array.from({ length: Math.min(len, data.text.symbols.length - at) }, (_, i) => at + i);
}
