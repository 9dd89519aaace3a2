// Brings a page up to date in place, so that focus, typed text and whatever is unfolded all stay.

const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? node.dataset?.post ?? ""}`;

export function morph(old, fresh) {
  let at = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    let match = at;
    const hasKey = wanted.dataset?.key || wanted.dataset?.post;
    while (hasKey && match && keyOf(match) !== keyOf(wanted)) match = match.nextSibling;
    if (!match || keyOf(match) !== keyOf(wanted)) {
      old.insertBefore(wanted, at);
      continue;
    }
    while (at !== match) at = removed(at);
    at = match.nextSibling;
    update(match, wanted);
  }
  while (at) at = removed(at);
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  // What is in these did not come with the page.
  if (fresh.dataset.keep || old.matches("output, textarea, .typing, .form, .verdict")) return;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !["open", "aria-busy", "inert"].includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morph(old, fresh);
}
