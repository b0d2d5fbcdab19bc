// The snake and the pattern, at one scale.

import { data, positions } from "./data.js";
import { add } from "./dom.js";
import { Figure } from "./figure.js";
import { bounds, layAlong, lengths, segment } from "./geometry.js";
import { placement } from "./replay.js";

/** @import {Drawing, Point, Trace, Way} from "./data.js" */
/** @import {State} from "./replay.js" */

// In pixels.
const SHORTEST_SEGMENT = 28;
/** The larger shape's longer side is kept between these, whatever that does to the shortest segment. */
const [SMALLEST, LARGEST] = [140, 3000];

/** It is the same in both directions. */
const insideLength = data.patterns[0]?.spelling.symbols.length ?? 0;

/**
 * Returns the function that draws a step.
 * @type {(panel: Element, trace: Trace, drawing: Drawing) => (state: State) => void}
 */
export function snakeView(panel, { scenes }, drawing) {
  const { snake, ways } = drawing;
  // An end that fails may stick out of the snake.
  const tried = scenes.flatMap(({ action }) =>
    action.kind === "ends" ? onSnake(snake, ways[action.way], action.at) : [],
  );
  const scale = commonScale([snake, ways[0].points]);
  const drawings = add(panel, "div", "drawings");
  const snakeFigure = new Figure(drawings, "snake", [...snake, ...tried], data.text.symbols, scale);
  const patternFigure = new Figure(drawings, "sought", ways[0].points, ways[0].spelling.symbols, scale);

  return (state) => {
    const { ends, matches, sought } = state;
    const way = ways[ends?.way ?? ways.findIndex(({ inside }) => inside === (sought[0] ?? 0))];
    snakeFigure.reset("the snake", snake);
    patternFigure.reset(ends || sought.length === 1 ? `the pattern, ${way.name}` : "the pattern", way.points);
    for (const { way, at } of matches) snakeFigure.line(onSnake(snake, ways[way ?? 0], at), "found");

    const laid = placement(state);
    if (ends && laid) {
      drawEnds(snakeFigure, onSnake(snake, way, laid.at), laid.marks.pattern);
      drawEnds(patternFigure, way.points, laid.marks.pattern);
    } else {
      drawSearch(snakeFigure, snake, state);
      drawInside(patternFigure, way, state);
    }
    snakeFigure.label(snake, data.text.symbols);
    patternFigure.label(way.points, way.spelling.symbols);
  };
}

/**
 * The whole pattern, with each end's verdict.
 * @type {(figure: Figure, points: Point[], marks: Map<number, string>) => void}
 */
function drawEnds(figure, points, marks) {
  /** @type {Record<string, string>} */
  const looks = { equal: "equal wanted", fits: "end fits wanted", fails: "end fails now" };
  for (const [i, mark] of marks) figure.line(segment(points, i), looks[mark]);
}

/** @type {(figure: Figure, snake: Point[], state: State) => void} */
function drawSearch(figure, snake, { action, marks, window }) {
  const inWindow = window === null ? [] : positions({ at: window, len: insideLength });
  for (const at of inWindow) figure.line(segment(snake, at), "window wanted");
  for (const [at, mark] of marks.text) figure.mark(segment(snake, at), mark);
  if ("len" in action) for (const at of positions(action)) figure.line(segment(snake, at), "glow now");
}

/** @type {(figure: Figure, way: Way, state: State) => void} */
function drawInside(figure, way, { action, marks, sought }) {
  const inside = (/** @type {number} */ i) => segment(way.points, firstInside(way) + i);
  for (let i = 0; i < insideLength; i++) figure.line(inside(i), "window");
  for (const [i, mark] of marks.pattern) figure.mark(inside(i), mark);
  if ("index" in action && sought.length === 1) figure.line(inside(action.index), "glow now");
}

/**
 * The first segment of the inside. A closed pattern has no ends.
 * @type {(way: Way) => number}
 */
function firstInside({ spelling }) {
  return insideLength === spelling.symbols.length ? 0 : 1;
}

/**
 * The pattern's points when it lies on the snake from the segment `at` on.
 * @type {(snake: Point[], way: Way, at: number) => Point[]}
 */
function onSnake(snake, way, at) {
  const first = firstInside(way);
  return layAlong(way.points, segment(way.points, first), segment(snake, at + first));
}

/**
 * The pixels for a length of 1.
 * @type {(shapes: Point[][]) => number}
 */
function commonScale(shapes) {
  const side = Math.max(...shapes.map(bounds).flatMap(({ width, height }) => [width, height]));
  const legible = SHORTEST_SEGMENT / Math.min(...shapes.flatMap(lengths));
  return Math.min(Math.max(legible, SMALLEST / side), LARGEST / side);
}
