// Puts the page together.

import { control } from "./controls.js";
import { data } from "./data.js";
import { reveal } from "./dom.js";
import { addPanel } from "./panel.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const panels = data.traces.map((trace) => addPanel(main, trace));

function revealAll() {
  main.querySelectorAll(".box").forEach(reveal);
}

control(Math.max(...data.traces.map(({ scenes }) => scenes.length - 1)), (step) => {
  for (const draw of panels) draw(step);
  // Only now, as each look at the layout between two changes would have it computed again.
  revealAll();
});
window.onresize = revealAll;
