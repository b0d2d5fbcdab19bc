// A picture of a shape, with its caption and its segments' labels.

import { add, addSvg } from "./dom.js";
import { bounds, segment } from "./geometry.js";

/** @import {Point} from "./data.js" */

// In pixels.
const MARGIN = 22;
/** A segment that is shorter has no room for its label. */
const LABELLED = 18;
const LETTER = 8;

export class Figure {
  /**
   * It has room for `points`, and on their right for the longest of `labels`.
   * @param {Element} parent
   * @param {string} name
   * @param {Point[]} points
   * @param {string[]} labels
   * @param {number} scale
   */
  constructor(parent, name, points, labels, scale) {
    const { left, top, width, height } = bounds(points);
    const figure = add(parent, "figure", name);
    this.caption = add(figure, "figcaption", "caption");
    const right = LETTER * Math.max(...labels.map((label) => label.length + 1));
    const size = { width: MARGIN + width * scale + right, height: height * scale + 2 * MARGIN };
    this.svg = addSvg(add(figure, "div", "box"), "svg", { class: "shape", role: "img", ...size });
    /**
     * The y axis points up.
     * @type {(point: Point) => Point}
     */
    this.pixel = ([x, y]) => [MARGIN + (x - left) * scale, MARGIN + (top - y) * scale];
  }

  /**
   * @param {string} caption
   * @param {Point[]} points
   */
  reset(caption, points) {
    this.caption.textContent = this.svg.ariaLabel = caption;
    this.svg.replaceChildren();
    this.line(points, "whole");
  }

  /**
   * @param {Point[]} points
   * @param {string} look
   */
  line(points, look) {
    addSvg(this.svg, "path", { class: look, d: `M${points.map(this.pixel).join("L")}` });
  }

  /**
   * Only a comparison's outcome is drawn.
   * @param {Point[]} points
   * @param {string} mark
   */
  mark(points, mark) {
    if (mark === "equal" || mark === "different") this.line(points, mark);
  }

  /**
   * Marks the start, and writes above or to the right of each segment.
   * @param {Point[]} points
   * @param {string[]} labels
   */
  label(points, labels) {
    this.line([points[0], points[0]], "start");
    for (let i = 0; i < points.length - 1; i++) {
      const [[x0, y0], [x1, y1]] = segment(points, i).map(this.pixel);
      if (Math.hypot(x1 - x0, y1 - y0) < LABELLED) continue;
      const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
      addSvg(
        this.svg,
        "text",
        y0 === y1 ? { x, y: y - 7, "text-anchor": "middle" } : { x: x + 6, y: y + 4 },
        labels[i],
      );
    }
  }
}
