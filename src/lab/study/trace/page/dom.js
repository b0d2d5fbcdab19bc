// Making elements, and scrolling to them. What is given as content stays text.

/** @type {(parent: Element, tag: string, className?: string, content?: string) => HTMLElement} */
export function add(parent, tag, className = "", content = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: content }));
}

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>, content?: string) => SVGElement} */
export function addSvg(parent, tag, attributes, content = "") {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = content;
  return element;
}

/**
 * Scrolls a box to the parts that are marked `wanted`, and then to the one marked `now`, which wins if
 * they do not all fit. `scrollIntoView` would move the page too.
 * @type {(box: Element) => void}
 */
export function reveal(box) {
  for (const part of [...box.querySelectorAll(".wanted"), ...box.querySelectorAll(".now")]) {
    const [outer, inner] = [box.getBoundingClientRect(), part.getBoundingClientRect()];
    box.scrollLeft += overhang(inner.left - outer.left, inner.width, box.clientWidth);
    box.scrollTop += overhang(inner.top - outer.top, inner.height, box.clientHeight);
  }
}

/**
 * How far to scroll so that a part has some room around it.
 * @type {(start: number, size: number, view: number) => number}
 */
function overhang(start, size, view) {
  const room = Math.min(Math.max((view - size) / 2, 0), 60);
  return Math.min(start - room, Math.max(start + size + room - view, 0));
}
