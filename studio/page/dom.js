// Builds elements. Every string becomes a text node, so no name from a pack can become markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, unknown>} Attributes */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes `on…` are listeners, and `style` is an object of CSS properties.
 * @param {(Child | Child[])[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "class") element.classList.add(...String(value).split(" ").filter(Boolean));
    else if (name !== "style") element.setAttribute(name, value === true ? "" : String(value));
    else for (const [key, part] of Object.entries(value)) element.style.setProperty(key, part);
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes | string} [attributes] A string is its classes.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return dress(
    document.createElement(tag),
    typeof attributes === "string" ? { class: attributes } : attributes,
    children,
  );
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const shown = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element again only if `data` has changed, so that what is in it stays clickable.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} children
 */
export function refill(element, data, children) {
  const now = JSON.stringify(data);
  if (drawn.get(element) !== now) fill(element, children());
  drawn.set(element, now);
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick: () => onclick(), ...attributes }, label);
}

/**
 * A labelled list to choose from.
 * @param {string} label
 * @param {(string | [string, string])[]} options Each a value, or a value and its text.
 * @param {string | null} value
 * @param {(value: string) => unknown} choose
 */
export function picker(label, options, value, choose) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const items = pairs.map(([own, text]) => h("option", { value: own, selected: own === value }, text));
  const select = h("select", { "aria-label": label, onchange: () => (select.blur(), choose(select.value)) }, items);
  return h("label", "control", h("span", {}, label), select);
}

/**
 * Follows a press until it is released. `move` is called only once the pointer has really moved.
 * @param {PointerEvent} down
 * @param {(event: PointerEvent) => void} move
 * @param {(moved: boolean, event: PointerEvent) => void} [end]
 */
export function drag(down, move, end) {
  const done = new AbortController();
  let moved = false;
  const options = { signal: done.signal };
  addEventListener(
    "pointermove",
    (event) => {
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 4;
      if (moved) move(event);
    },
    options,
  );
  addEventListener("pointerup", (event) => (done.abort(), end?.(moved, event)), options);
}

/** Whether a key press belongs to a field. @param {Event} event */
export function isTyping(event) {
  return (
    event.target instanceof Element &&
    event.target.closest("input:not([type=range], [type=checkbox]), textarea, select, dialog") !== null
  );
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}

/** What a view shows when it has nothing to. @param {string} title @param {Child[]} advice */
export function empty(title, ...advice) {
  return h("div", "empty", h("h2", {}, title), h("p", {}, advice));
}

/** @param {string} title @param {(Child | Child[])[]} children */
export function dialog(title, ...children) {
  const element = h(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    h("h2", {}, title),
    ...children,
  );
  element.addEventListener("mousedown", ({ clientX, clientY, detail, target }) => {
    // The second press of a double-click is on the button that opened the dialog.
    if (detail > 1 || target !== element) return;
    const box = element.getBoundingClientRect();
    if (clientX !== clamp(clientX, box.left, box.right) || clientY !== clamp(clientY, box.top, box.bottom))
      element.close();
  });
  document.body.append(element);
  element.showModal();
  return element;
}
