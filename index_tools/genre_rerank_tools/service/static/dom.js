// Text from pages is only ever set as text, never as markup.

export const $ = (selector, root = document) => root.querySelector(selector);

export const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** Redraws a list. The keyboard's focus stays on the button with the same `data-key`. */
export function redraw(list, items) {
  const focused = list.contains(document.activeElement) && document.activeElement.dataset.key;
  list.replaceChildren(...items);
  if (!focused) return;
  const same = [...list.querySelectorAll("button")].find((button) => button.dataset.key === focused);
  (same ?? $("#status")).focus({ preventScroll: true });
}
