// Building and updating the page. Text only ever becomes text nodes, so markup in a call stays text.

const SVG_TAGS = new Set(["svg", "g", "rect", "line", "title"]);
// Control characters other than tabs and line ends, and those that hide or reorder text.
const INVISIBLE = /(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b\ufeff]/gu;

export const $ = (id) => document.getElementById(id);

/** `el("p.muted", {title: "…"}, "text", child)`. Attributes and children that are null or false are left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (present(value)) node.setAttribute(key, value);
  }
  node.append(...nodes(children));
  return node;
}

/** A button that runs the action of this name with `value`. */
export const button = (action, value, label) => el("button", { "data-action": action, value }, label);

export const option = (value, label = value) => el("option", { value, "data-key": value }, label);

/** Make `parent` hold these children, touching only what differs, so that focus, selections and scrolling survive. */
export function show(parent, ...children) {
  const focused = document.activeElement;
  patchChildren(parent, nodes(children));
  if (focused !== document.activeElement) focused.focus({ preventScroll: true }); // moving a node blurs it
}

export function clear(form) {
  form.reset();
  form.querySelector(".problem").replaceChildren();
}

export function toast(message, failed = false) {
  $("toast").replaceChildren(el(failed ? "span.failed" : "span", message));
}

const present = (value) => value !== null && value !== undefined && value !== false;

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

function nodes(children) {
  const asNode = (child) => (child instanceof Node ? child : new Text(String(child).replace(INVISIBLE, escaped)));
  return children.flat(Infinity).filter(present).map(asNode);
}

/** Children are matched by `data-key`, and those without one by their order among their kind. */
function identify(children) {
  const seen = {};
  const key = (node) => node.dataset?.key ?? (seen[node.nodeName] = (seen[node.nodeName] ?? 0) + 1);
  return new Map(children.map((node) => [`${node.nodeName} ${key(node)}`, node]));
}

function patchChildren(parent, children) {
  const wanted = identify(children);
  const existing = identify([...parent.childNodes]);
  for (const [key, node] of existing) {
    if (!wanted.has(key)) node.remove();
  }
  let place = parent.firstChild;
  for (const [key, fresh] of wanted) {
    const node = existing.has(key) ? patch(existing.get(key), fresh) : fresh;
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function patch(node, fresh) {
  if (node.isEqualNode(fresh)) return node;
  if (node instanceof Text) return Object.assign(node, { data: fresh.data });
  for (const name of node.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) node.setAttribute(name, value);
  patchChildren(node, [...fresh.childNodes]);
  return node;
}
