"use strict";

/** @type {HTMLInputElement[]} */
const boxes = [...document.querySelectorAll("#filter input")];

/** The names of the series that are hidden. @type {Set<string>} */
const hidden = new Set();
/** @type {HTMLElement} */
const tip = document.getElementById("tip");

/** Applies that set to the rows, the curves and the boxes. @type {() => void} */
function filter() {
  boxes.forEach((box) => (box.checked = !hidden.has(box.value)));
  for (const element of document.querySelectorAll("[data-series]")) {
    element.classList.toggle("filtered", hidden.has(element.dataset.series));
  }
}

/** @type {(name: string) => void} */
function toggle(name) {
  if (!hidden.delete(name)) hidden.add(name);
  filter();
}

/** @type {(checked: boolean) => void} */
function tickAll(checked) {
  hidden.clear();
  if (!checked) boxes.forEach((box) => hidden.add(box.value));
  filter();
}

/** Lets a figure's menu choose among its measures. @type {(menu: HTMLSelectElement) => void} */
function switchBy(menu) {
  const figure = menu.closest("figure");
  const shown = figure.querySelector(".view");
  const others = [...figure.querySelectorAll("template")].map((other) => other.content);
  const views = [shown, ...others].map((view) => [...view.childNodes]);
  menu.onchange = () => {
    shown.replaceChildren(...views[menu.selectedIndex]);
    filter();
  };
}

/** Copies a figure's command, less the algorithms that are hidden in it. @type {(button: HTMLElement) => Promise<void>} */
async function copyCommand(button) {
  const view = button.closest("figure").querySelector(".view");
  const drawn = new Set([...view.querySelectorAll("[data-series]")].map((part) => part.dataset.series));
  const words = boxes.filter((box) => !box.checked && drawn.has(box.value)).map((box) => box.dataset.word);
  const command = view.querySelector(".command");
  try {
    await navigator.clipboard.writeText([command.textContent, ...words].join(" "));
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(command);
    button.textContent = "Selected; copy it by hand";
  }
  setTimeout(() => (button.textContent = "Copy the command"), 2000);
}

/** @type {(event: PointerEvent) => void} */
function showTip(event) {
  tip.textContent = event.target.dataset?.tip ?? event.target.closest("svg g:not(.key)")?.dataset.series ?? "";
  tip.hidden = !tip.textContent;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 10, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${event.clientY - tip.offsetHeight - 12}px`;
}

/** Sorts by a column, with what was not measured last. @type {(header: HTMLTableCellElement) => void} */
function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = header.closest("table").tBodies[0];
  const collator = new Intl.Collator("en", { numeric: true });
  const rows = [...body.rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[header.cellIndex]);
    const [hasA, hasB] = [a, b].map((cell) => Number("sort" in cell.dataset));
    if (hasA !== hasB) return hasB - hasA;
    return sign * (hasA ? a.dataset.sort - b.dataset.sort : collator.compare(a.textContent, b.textContent));
  });
  rows.forEach((row) => body.append(row));
}

boxes.forEach((box) => (box.onchange = () => toggle(box.value)));
document.querySelectorAll("figure select").forEach(switchBy);
for (const button of document.querySelectorAll(".copy")) button.onclick = () => copyCommand(button);
document.addEventListener("pointerover", showTip);
document.addEventListener("click", (event) => {
  const key = event.target.closest(".key");
  if (key) toggle(key.dataset.series);
});
document.getElementById("all").onclick = () => tickAll(true);
document.getElementById("none").onclick = () => tickAll(false);
for (const header of document.querySelectorAll("th")) header.onclick = () => sortBy(header);
