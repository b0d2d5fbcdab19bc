// Reading a trace page as a user would: by where things are drawn, not from the page's data.

import { needlework, visit } from "./support.js";

/** Traces with these arguments, and passes the page to `use`. */
export function traced(words, use, options) {
  needlework("trace", ...words, "--html", "trace.html");
  return visit("trace.html", use, options);
}

/** For each panel, its picture at every `stride`th step from the first on, and at the last. */
export function walk(page, stride = 1) {
  return page.evaluate(`(${walkInPage})(${picture}, ${stride})`);
}

/** The same for the first panel of a new trace. */
export async function steps(...words) {
  let panels;
  await traced(words, async (page) => {
    panels = await walk(page);
  });
  return panels[0];
}

function walkInPage(picture, stride) {
  const [slider, sections] = [document.querySelector("#position"), [...document.querySelectorAll("section")]];
  const panels = sections.map(() => []);
  for (let step = 0; step < Number(slider.max) + stride; step += stride) {
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    for (const [i, section] of sections.entries()) panels[i].push(picture(section));
  }
  return panels;
}

function picture(section) {
  const all = (selector, parent = section) => [...parent.querySelectorAll(selector)];
  const texts = (selector, parent) => all(selector, parent).map((part) => part.textContent);
  const rect = (part) => part.getBoundingClientRect();
  const origin = rect(section.querySelector(".text .cell"));
  const column = (part) => Math.round((rect(part).left - origin.left) / origin.width);
  const columns = (selector) => all(selector).map(column);
  const stretch = (part) => [column(part), Math.round(rect(part).width / origin.width)];
  const mark = (cell) =>
    ["equal", "different", "read", "fits", "fails"].find((own) => cell.matches(`.${own}`));
  const cells = (selector) =>
    all(selector).map((cell) => ({ at: column(cell), label: cell.textContent, mark: mark(cell) }));

  const isInView = (part) => {
    const [inner, outer] = [rect(part), rect(part.closest(".box"))];
    const right = inner.width > outer.width ? inner.left : inner.right;
    return (
      inner.left >= outer.left - 1 &&
      right <= outer.right + 1 &&
      inner.top >= outer.top - 1 &&
      inner.bottom <= outer.bottom + 1
    );
  };
  const ends = (path) =>
    [0, path.getTotalLength()].map((along) => path.getPointAtLength(along)).map(({ x, y }) => [x, y]);
  const figure = (own) => ({
    caption: texts("figcaption", own)[0],
    labels: texts("text", own),
    start: ends(own.querySelector(".start"))[0],
    length: own.querySelector(".whole").getTotalLength() * own.querySelector("svg").getScreenCTM().a,
    lines: all("path", own).map((path) => ({ looks: [...path.classList], ends: ends(path) })),
  });
  const stateAt = ([x]) =>
    all(".state").find((own) => Math.abs(own.firstChild.cx.baseVal.value - x) < 15)?.textContent;

  return {
    words: texts(".said")[0],
    totals: texts(".totals")[0],
    text: cells(".text .cell"),
    pattern: cells(".tape .pattern .cell"),
    glyphs: all(".text .glyph").map((glyph) => [glyph.textContent, ...stretch(glyph)]),
    was: columns(".was .cell")[0],
    now: all(".text .now").map(stretch),
    matched: columns(".text .match"),
    spanned: columns(".tape .spanned"),
    values: texts("dd:not(.stale)"),
    tables: all("table").map((table) => ({ keys: texts("th", table), entries: texts("td", table) })),
    used: all("td.now").map((cell) => [texts("th", cell.closest("table"))[cell.cellIndex], cell.textContent]),
    state: texts(".state.now")[0],
    taken: all(".taken").map((edge) => [...ends(edge.firstChild).map(stateAt), edge.textContent])[0],
    figures: all("figure").map(figure),
    hidden: all(".now, .paired, .tape .pattern .cell:first-child").filter((part) => !isInView(part)).length,
    top: rect(section).top,
    height: rect(section).height,
  };
}
