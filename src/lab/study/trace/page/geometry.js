// Lines of horizontal and vertical segments, given by their points.

/** @import {Point} from "./data.js" */

/**
 * The ends of a segment. On an outline, the numbers go on into a second lap.
 * @type {(points: Point[], i: number) => Point[]}
 */
export function segment(points, i) {
  const first = i % (points.length - 1);
  return points.slice(first, first + 2);
}

/** @type {(points: Point[]) => number[]} */
export function lengths(points) {
  return points.slice(1).map(([x, y], i) => Math.hypot(x - points[i][0], y - points[i][1]));
}

/** @type {(points: Point[]) => {left: number, top: number, width: number, height: number}} */
export function bounds(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [xs.reduce((a, b) => Math.min(a, b)), ys.reduce((a, b) => Math.max(a, b))];
  const [right, bottom] = [xs.reduce((a, b) => Math.max(a, b)), ys.reduce((a, b) => Math.min(a, b))];
  return { left, top, width: right - left, height: top - bottom };
}

/** @type {(segment: Point[]) => Point} */
function heading([[x0, y0], [x1, y1]]) {
  return [Math.sign(x1 - x0), Math.sign(y1 - y0)];
}

/**
 * Moves and turns a line so that the segment `own` starts along `target`.
 * @type {(points: Point[], own: Point[], target: Point[]) => Point[]}
 */
export function layAlong(points, own, target) {
  const [[ownX, ownY], [toX, toY]] = [heading(own), heading(target)];
  const [cos, sin] = [ownX * toX + ownY * toY, ownX * toY - ownY * toX];
  return points.map(([x, y]) => {
    const [dx, dy] = [x - own[0][0], y - own[0][1]];
    return [target[0][0] + dx * cos - dy * sin, target[0][1] + dx * sin + dy * cos];
  });
}
