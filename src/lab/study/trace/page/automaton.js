// The automaton. Its states stand in one row, in order of depth, and an edge that passes a state arches
// over it. So no edge can run behind one.

import { add, addSvg } from "./dom.js";
import { replay } from "./replay.js";

/** @import {Edge, Trace} from "./data.js" */
/** @import {State} from "./replay.js" */
/** @typedef {{left: number, right: number, y: number}} Top */
/** @typedef {{x: number, y: number, width: number}} Label */

/** The size of a letter of a label. */
const [LABEL_LETTER, LABEL_LINE] = [8, 13];
const GAP = 54;
const RADIUS = 13;
/** An arch leaves and meets a state this far from its centre, both across and up. */
const SHOULDER = RADIUS * Math.SQRT1_2;
/** The heights of the lowest arch, and of the highest that there can be. */
const [LOWEST, HIGHEST] = [22, 130];

/**
 * Returns the function that draws a step.
 * @type {(panel: Element, trace: Trace) => (state: State) => void}
 */
export function automatonView(panel, trace) {
  // The picture has room for every state from the start.
  const states = replay(trace, trace.scenes.length).depths.size;
  if (states === 0) return () => {};
  const [width, top] = [GAP * states, Math.min(HIGHEST, LOWEST + 9 * states)];
  /**
   * Arches rise with their span, so one that is around another stays above it.
   * @type {(span: number) => number}
   */
  const rise = (span) => LOWEST + (top - LOWEST) * (span / width) ** 0.7;

  add(panel, "p", "caption", "automaton, with the current state's link dashed");
  const [above, below] = [top + 2 * SHOULDER, LOWEST + 2 * SHOULDER];
  const svg = addSvg(add(panel, "div", "box"), "svg", {
    class: "automaton",
    width,
    height: above + below,
    viewBox: `0 ${-above} ${width} ${above + below}`,
    role: "img",
    "aria-label": "The automaton",
  });

  return (state) => {
    const order = [...state.depths].sort(([, a], [, b]) => a - b);
    const places = new Map(order.map(([number], i) => [number, GAP * (i + 0.5)]));
    svg.replaceChildren();
    /** @type {Label[]} */
    const labels = [];
    /** @type {(edge: Edge) => number} */
    const span = ({ from, to }) => (places.get(to) ?? 0) - (places.get(from) ?? 0);
    // A short arch has the least room for its label, so it chooses first.
    const edges = joinParallel([...state.edges.values()]).sort((a, b) => span(a) - span(b));
    for (const { from, label, to } of edges) {
      const [x0, x1] = [places.get(from), places.get(to)];
      if (x0 === undefined || x1 === undefined) continue;
      const isTaken = state.taken?.from === from && state.taken.to === to;
      const edge = addSvg(svg, "g", { class: isTaken ? "edge taken" : "edge" });
      if (x1 - x0 === GAP) drawStraight(edge, x0, x1, label);
      else labelArch(edge, drawArch(edge, x0, x1, -rise(Math.abs(x1 - x0))), label, labels);
    }
    const visited = state.visited ?? -1;
    const [from, to] = [places.get(visited), places.get(state.links.get(visited) ?? -1)];
    if (from && to) drawArch(addSvg(svg, "g", { class: "link" }), from, to, LOWEST);
    for (const [number, x] of places) {
      const node = addSvg(svg, "g", { class: number === visited ? "state now" : "state" });
      node.classList.toggle("wanted", number === state.taken?.to);
      addSvg(node, "circle", { cx: x, r: RADIUS });
      addSvg(node, "text", { x }, String(number));
    }
  };
}

/**
 * One edge for all that join the same two states.
 * @type {(edges: Edge[]) => Edge[]}
 */
function joinParallel(edges) {
  /** @type {Map<string, Edge>} */
  const joined = new Map();
  for (const { from, label, to } of edges) {
    const known = joined.get(`${from} ${to}`);
    joined.set(`${from} ${to}`, { from, label: known ? `${known.label} ${label}` : label, to });
  }
  return [...joined.values()];
}

/** @type {(edge: Element, x0: number, x1: number, label: string) => void} */
function drawStraight(edge, x0, x1, label) {
  addSvg(edge, "path", { d: `M${x0 + RADIUS} 0H${x1 - RADIUS}` });
  addSvg(edge, "polygon", { points: "0,0 -7,-3 -7,3", transform: `translate(${x1 - RADIUS} 0)` });
  addSvg(edge, "text", { x: (x0 + x1) / 2 - 2, y: 9 }, label);
}

/**
 * A negative `height` is above the states. Returns its flat top.
 * @type {(edge: Element, x0: number, x1: number, height: number) => Top}
 */
function drawArch(edge, x0, x1, height) {
  const [across, down] = [x1 < x0 ? -1 : 1, Math.sign(height)];
  const [start, end] = [x0 + across * SHOULDER, x1 - across * SHOULDER];
  const [foot, crown] = [down * SHOULDER, down * SHOULDER + height];
  // The curves are no wider than the arch is high, so that it has cleared the row before the next state.
  const bend = Math.sign(end - start) * Math.min(Math.abs(height), Math.abs(end - start) / 2);
  const away = `M${start} ${foot}Q${start} ${crown} ${start + bend} ${crown}`;
  const back = `Q${end} ${crown} ${end} ${foot}`;
  addSvg(edge, "path", { d: `${away}H${end - bend}${back}` });
  addSvg(edge, "polygon", {
    points: `0,0 -3,${7 * down} 3,${7 * down}`,
    transform: `translate(${end} ${foot})`,
  });
  return { left: Math.min(start + bend, end - bend), right: Math.max(start + bend, end - bend), y: crown };
}

/**
 * Puts the label on the arch's top, at the first place that is clear of the `others`, and adds it to them.
 * @type {(edge: Element, top: Top, text: string, others: Label[]) => void}
 */
function labelArch(edge, { left, right, y }, text, others) {
  const own = { x: left, y, width: LABEL_LETTER * (text.length + 0.5) };
  /** @type {(other: Label) => boolean} */
  const covers = (other) =>
    Math.abs(other.y - y) < LABEL_LINE && Math.abs(other.x - own.x) < (other.width + own.width) / 2;
  while (own.x + LABEL_LETTER / 2 <= right && others.some(covers)) own.x += LABEL_LETTER / 2;
  others.push(own);
  addSvg(edge, "text", { x: own.x, y }, text);
}
