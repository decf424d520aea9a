/**
 * Describes elements, and changes the page to match. An element that stays is never made again,
 * so focus and half-typed text survive. Strings are always text, never markup.
 *
 * @typedef {{tag: string, props: Record<string, any>, children: (VNode | string)[]}} VNode
 * @typedef {VNode | string | number | false | null | undefined | Children} Child
 * @typedef {Child[]} Children
 */

/** @type {WeakMap<Node, VNode>} */
const described = new WeakMap();
const SVG_TAGS = new Set(["svg", "path"]);

/**
 * `key` tells siblings apart, `on…` are handlers, `style` is an object, `placed` is called once the
 * element is in the page, and the rest are attributes.
 * @param {string} tag
 * @param {Record<string, any>} [props]
 * @param {...Child} children
 * @returns {VNode}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: flat(children) };
}

/**
 * @param {ParentNode} parent
 * @param {Child} content
 */
export function render(parent, content) {
  patchChildren(parent, flat([content]));
}

/**
 * @param {Children} children
 * @returns {(VNode | string)[]}
 */
function flat(children) {
  // An absent child becomes empty text, so that showing or hiding it does not shift its siblings.
  return children.flatMap((child) => {
    if (Array.isArray(child)) return flat(child);
    return typeof child === "number" ? String(child) : child || "";
  });
}

/**
 * @param {ParentNode} parent
 * @param {(VNode | string)[]} children
 */
function patchChildren(parent, children) {
  const present = [...parent.childNodes];
  const ids = identities(present.map((node) => described.get(node)));
  const unmatched = new Map(present.map((node, index) => [ids[index], node]));
  const nodes = identities(children).map((id, index) => {
    const node = patched(unmatched.get(id), children[index]);
    unmatched.delete(id);
    return node;
  });
  for (const node of unmatched.values()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    // Moving an element takes its focus away, so the others move around it.
    if (node === next || holdsFocus(node)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node */
function holdsFocus(node) {
  const root = /** @type {Document | ShadowRoot} */ (node.getRootNode());
  return node.isConnected && node.contains(root.activeElement);
}

/**
 * Nodes without a key are numbered apart from keyed ones, so that a growing list renumbers none.
 * @param {(VNode | string | undefined)[]} nodes
 */
function identities(nodes) {
  let unkeyed = 0;
  return nodes.map((node) => {
    if (typeof node !== "object") return `text ${unkeyed++}`;
    const { key } = node.props;
    return key === undefined ? `${node.tag} at ${unkeyed++}` : `${node.tag} is ${key}`;
  });
}

/**
 * @param {ChildNode | undefined} node
 * @param {VNode | string} wanted
 * @returns {ChildNode}
 */
function patched(node, wanted) {
  if (typeof wanted === "string") {
    if (!node) return document.createTextNode(wanted);
    if (node.nodeValue !== wanted) node.nodeValue = wanted;
    return node;
  }
  const element = /** @type {any} */ (node) ?? create(wanted.tag);
  const old = described.get(element);
  if (old !== wanted) {
    described.set(element, wanted);
    patchChildren(element, wanted.children);
    for (const name of Object.keys({ ...old?.props, ...wanted.props })) {
      setProperty(element, name, old?.props[name], wanted.props[name]);
    }
  }
  return element;
}

/** @param {string} tag */
function create(tag) {
  if (SVG_TAGS.has(tag)) return document.createElementNS("http://www.w3.org/2000/svg", tag);
  return document.createElement(tag);
}

/** @type {(element: any, name: string, old: any, value: any) => void} */
function setProperty(element, name, old, value) {
  // A text box follows only a changed `value`; a choice always shows the one described.
  const isChoice = name === "checked" || (name === "value" && element.tagName === "SELECT");
  if (name === "key" || (old === value && !isChoice)) return;
  if (name === "placed") {
    if (!old) queueMicrotask(() => value(element));
  } else if (name.startsWith("on")) element[name] = value;
  else if (name === "value" || name === "checked") {
    // Until it is set, an option's value follows its text, and in WebKit a slider's its range.
    const mayDrift = element.tagName === "OPTION" || element.type === "range";
    if (element[name] !== value || mayDrift) element[name] = value;
  } else if (name === "style") {
    for (const key of Object.keys({ ...old, ...value }))
      element.style.setProperty(key, value?.[key]);
  } else if (value === false || value == null) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}
