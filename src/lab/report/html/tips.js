// Reading a figure's markers, by the pointer or by the arrow keys.

import { all, around } from "./elements.js";

/** @typedef {{x: number, y: number, text: string}} Tip A place in the figure's own units. */

/** How far the pointer may be from a marker, and how near two markers are when one covers the other. */
const [REACH, COVERED] = [8, 2.5];
const MOST_LINES = 8;

const [tipBox, ring] = all(document, "#tip, #ring", HTMLElement);
/** The marker that the keys are on. @type {{svg: SVGSVGElement, index: number} | null} */
let cursor = null;

/** @type {(svg: SVGSVGElement) => Tip[]} */
function tipsOf(svg) {
  const lines = (svg.dataset.tips ?? "").matchAll(/^(\S+) (\S+) (.*)$/gm);
  return [...lines].map(([, x, y, text]) => ({ x: Number(x), y: Number(y), text }));
}

/** Those within `reach` of a spot, nearest first. @type {(tips: Tip[], spot: {x: number, y: number}, reach: number) => Tip[]} */
function near(tips, spot, reach) {
  /** @type {(tip: Tip) => number} */
  const distance = (tip) => Math.hypot(tip.x - spot.x, tip.y - spot.y);
  return tips.filter((tip) => distance(tip) <= reach).sort((a, b) => distance(a) - distance(b));
}

/** Rings the first of the markers, and reads them all. @type {(svg: SVGSVGElement, tips: Tip[]) => void} */
function showTips(svg, tips) {
  const lines = tips.slice(0, MOST_LINES).map((tip) => tip.text);
  if (tips.length > MOST_LINES) lines.push(`and ${tips.length - MOST_LINES} more here`);
  tipBox.textContent = lines.join("\n");
  tipBox.hidden = ring.hidden = false;
  const { x, y } = new DOMPoint(tips[0].x, tips[0].y).matrixTransform(svg.getScreenCTM() ?? undefined);
  const left = Math.max(0, Math.min(x + 12, document.documentElement.clientWidth - tipBox.offsetWidth));
  const above = y - tipBox.offsetHeight - 12;
  ring.style.translate = `${scrollX + x}px ${scrollY + y}px`;
  tipBox.style.translate = `${scrollX + left}px ${scrollY + (above < 0 ? y + 12 : above)}px`;
}

/** @type {() => void} */
function hideTips() {
  tipBox.hidden = ring.hidden = true;
}

/** Markers that cover each other are read together. @type {(event: PointerEvent) => void} */
function readAtPointer(event) {
  const svg = around(event, "svg[data-tips]", SVGSVGElement);
  if (!svg) return hideTips();
  const tips = tipsOf(svg);
  const spot = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  const [nearest] = near(tips, spot, REACH);
  if (nearest) showTips(svg, near(tips, nearest, COVERED));
  else hideTips();
}

/** @type {(event: KeyboardEvent) => void} */
function readByKey(event) {
  if (event.key === "Escape") hideTips();
  const svg = around(event, ".drawing", HTMLElement)?.querySelector("svg");
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!svg || !step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const tips = tipsOf(svg);
  const index = cursor?.svg === svg ? (cursor.index + step + tips.length) % tips.length : 0;
  cursor = { svg, index };
  if (!tips[index]) return;
  showTips(svg, [tips[index]]);
  ring.scrollIntoView({ block: "nearest" });
}

document.addEventListener("pointermove", readAtPointer);
document.addEventListener("pointerup", readAtPointer);
document.addEventListener("keydown", readByKey);
document.addEventListener("focusout", hideTips);
document.addEventListener("change", hideTips);
