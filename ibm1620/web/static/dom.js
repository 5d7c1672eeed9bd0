// Small helpers for the document. Text is always inserted as text, and never parsed as HTML.

/**
 * The element of index.html that has this id.
 * @type {<Id extends string>(id: Id) => ElementWithId<Id>}
 */
export const $ = (id) => /** @type {never} */ (document.getElementById(id));

/**
 * The first element inside `parent` that matches the selector. There must be one.
 * @type {<Selector extends string>(parent: Element, selector: Selector) => ElementOf<Selector>}
 */
export const find = (parent, selector) => /** @type {never} */ (parent.querySelector(selector));

/**
 * Every element of the page that matches the selector.
 * @type {<Selector extends string>(selector: Selector) => ElementOf<Selector>[]}
 */
export const all = (selector) => /** @type {never} */ ([...document.querySelectorAll(selector)]);

/**
 * The element at which an event happened.
 * @param {Event} event
 */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * Give a new element its attributes and children.
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Children} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * Make an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Children} children
 */
export const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/**
 * Make an SVG element.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Children} children
 */
export const svgElement = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Set an element's text only if it differs, so that a screen reader does not repeat it.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Call `action` when the form is submitted, and stay on the page.
 * @param {HTMLFormElement} form
 * @param {() => void} action
 */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * A number with its noun, such as "1 card" or "2,000 cards".
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * An address as the 1620 writes it, with leading zeros.
 * @param {number} address
 */
export const fiveDigits = (address) => String(address).padStart(5, "0");

/** Whether the user has asked the browser for less animation. */
export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Whether this room is the one on the screen.
 * @param {Room} room
 */
export const isShown = (room) => !$(`room-${room}`).hidden;

/**
 * Scroll just enough to show these elements. If they do not all fit, the last wins.
 * @param {HTMLElement[]} nodes
 */
export function reveal(...nodes) {
  // It waits for the next picture, since what comes with it may move them.
  requestAnimationFrame(() => {
    for (const node of nodes) node.scrollIntoView({ block: "nearest" });
  });
}
