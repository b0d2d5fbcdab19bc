// Sorting and filtering the tables.

import { keep, keepMenu } from "./address.js";
import { all } from "./elements.js";

const collator = new Intl.Collator("en", { numeric: true });

/** Numbers come before what has none, whichever the direction. @type {(a: HTMLElement, b: HTMLElement, sign: number) => number} */
function compareCells(a, b, sign) {
  const [first, second] = [a, b].map((cell) => cell.dataset.sort);
  if (first && second) return sign * (Number(first) - Number(second));
  if (first || second) return first ? -1 : 1;
  // The collator reads digits as a number, but not across the commas of its thousands.
  const [one, other] = [a, b].map((cell) => cell.textContent.replace(/,(?=\d{3})/g, ""));
  return sign * collator.compare(one, other);
}

/** The choice is a column's name, after a minus if the order descends. @type {(box: HTMLElement) => void} */
function makeSortable(box) {
  const [body] = all(box, "tbody", HTMLTableSectionElement);
  const [headers, rows] = [all(box, "th", HTMLTableCellElement), [...body.rows]];
  const choose = keep(`${box.dataset.name}.sort`, (choice) => {
    const sign = choice.startsWith("-") ? -1 : 1;
    const column = headers.findIndex((header) => header.textContent === choice.replace(/^-/, ""));
    for (const header of headers) header.ariaSort = null;
    if (column < 0) return body.append(...rows);
    headers[column].ariaSort = sign > 0 ? "ascending" : "descending";
    body.append(...rows.toSorted((a, b) => compareCells(a.cells[column], b.cells[column], sign)));
  });
  for (const header of headers) {
    header.onclick = () => choose((header.ariaSort === "ascending" ? "-" : "") + header.textContent);
  }
}

/** @type {(box: HTMLElement) => void} */
function makeFilterable(box) {
  const [menus, rows] = [all(box, "select", HTMLSelectElement), all(box, "tbody tr", HTMLTableRowElement)];
  const [count] = all(box, "output", HTMLOutputElement);
  const filter = () => {
    const set = menus.filter((menu) => menu.value);
    for (const row of rows) {
      row.hidden = set.some((menu) => row.cells[Number(menu.dataset.column)].textContent !== menu.value);
    }
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  };
  for (const menu of menus) keepMenu(menu, filter);
}

for (const box of all(document, ".table", HTMLElement)) {
  makeSortable(box);
  makeFilterable(box);
}
