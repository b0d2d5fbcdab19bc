// One algorithm's panel. Its size is the same at every step, so stepping never moves the page.

import { automatonView } from "./automaton.js";
import { data } from "./data.js";
import { add } from "./dom.js";
import { factsView } from "./facts.js";
import { replay } from "./replay.js";
import { snakeView } from "./snake.js";
import { tapeView } from "./tape.js";

/** @import {Trace} from "./data.js" */
/** @import {State} from "./replay.js" */

/**
 * Returns the function that draws a step.
 * @type {(parent: Element, trace: Trace) => (step: number) => void}
 */
export function addPanel(parent, trace) {
  const panel = add(parent, "section");
  const header = add(panel, "header");
  add(header, "h2", "", trace.algorithm);
  const totals = add(header, "p", "totals");
  const views = [
    tapeView(panel, trace),
    wordsView(panel, trace),
    ...(data.drawing ? [snakeView(panel, trace, data.drawing)] : []),
    factsView(panel, trace),
    automatonView(panel, trace),
  ];

  let shown = -1;
  return (step) => {
    const own = Math.min(step, trace.scenes.length - 1);
    if (own === shown) return;
    shown = own;
    const state = replay(trace, own);
    totals.textContent = `Comparisons: ${state.comparisons}. Reads: ${state.reads}. Matches: ${state.matches.length}.`;
    for (const draw of views) draw(state);
  };
}

/** @type {(panel: Element, trace: Trace) => (state: State) => void} */
function wordsView(panel, { scenes }) {
  const frame = add(panel, "div", "words");
  const said = add(frame, "p", "said");
  // The longest sentences lie unseen under the current one, and keep the room that any may need.
  const sentences = [...new Set(scenes.map((scene) => scene.words))].sort((a, b) => b.length - a.length);
  for (const sentence of sentences.slice(0, 8)) add(frame, "p", "unseen", sentence);
  return (state) => {
    said.textContent = state.words;
  };
}
