// The controls of the figures: the menu of measures, the folds, the legend and the command.

import { keep, keepMenu } from "./address.js";
import { all, around } from "./elements.js";

/** @type {(figure: HTMLElement) => void} */
function switchMeasures(figure) {
  const [[menu], [shown]] = [all(figure, "select", HTMLSelectElement), all(figure, ".view", HTMLElement)];
  if (!menu) return;
  const others = all(figure, "template", HTMLTemplateElement).map((other) => other.content);
  const views = [shown, ...others].map((view) => [...view.childNodes]);
  keepMenu(menu, () => shown.replaceChildren(...views[menu.selectedIndex]));
}

/** @type {(fold: HTMLDetailsElement) => void} */
function keepFold(fold) {
  const choose = keep(fold.dataset.name ?? "", (choice) => {
    fold.open = Boolean(choice);
  });
  fold.ontoggle = () => choose(fold.open ? "yes" : "");
}

/** Fades the other curves while the pointer is on a name in a legend. @type {(event: Event) => void} */
function pickOut(event) {
  for (const part of all(document, ".faded", Element)) part.classList.remove("faded");
  const key = around(event, ".key", SVGElement);
  const parts = key?.ownerSVGElement ? all(key.ownerSVGElement, "[data-series]", SVGElement) : [];
  const others = parts.filter((part) => part.dataset.series !== key?.dataset.series);
  // The key of the grey curves has none of its own.
  if (parts.length - others.length > 1) for (const part of others) part.classList.add("faded");
}

/** @type {(event: Event) => Promise<void>} */
async function copyCommand(event) {
  const button = around(event, ".copy", HTMLElement);
  if (!button) return;
  await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
  button.textContent = "Copied";
  setTimeout(() => {
    button.textContent = "Copy";
  }, 2000);
}

all(document, "figure", HTMLElement).forEach(switchMeasures);
all(document, "details", HTMLDetailsElement).forEach(keepFold);
document.addEventListener("pointerover", pickOut);
document.addEventListener("click", copyCommand);
// A page that is served without HTTPS has no clipboard.
document.body.classList.toggle("no-clipboard", !navigator.clipboard);
