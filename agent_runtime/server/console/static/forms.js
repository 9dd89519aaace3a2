// What forms do before they are sent: their lists, their drafts, and the key that makes a repeat count once.

const requestKeys = new WeakMap();
let nextItem = 1_000_000; // Above the number of any item that came with a page.

export function fieldsOf(form, submitter) {
  return Object.fromEntries(new FormData(form, submitter));
}

// The key stays while the form does not change, so a double click or a second try starts nothing twice.
export function requestKey(form, what) {
  if (requestKeys.get(form)?.what !== what) {
    requestKeys.set(form, { what, key: crypto.getRandomValues(new Uint32Array(4)).join("-") });
  }
  return requestKeys.get(form).key;
}

export const forgetRequest = (form) => requestKeys.delete(form);

const draftKey = () => `draft ${location.pathname}${location.hash}`;

export function saveDraft(field) {
  if (field.value) sessionStorage.setItem(draftKey(), field.value);
  else sessionStorage.removeItem(draftKey());
}

export function restoreDraft(page) {
  const field = page.querySelector("[data-draft]");
  if (field) field.value ||= sessionStorage.getItem(draftKey()) ?? "";
}

// What a form said of its fields no longer holds.
function changed(form) {
  const output = form?.querySelector("output");
  if (output && !form.closest("article") && !output.dataset.watch) output.replaceChildren();
}

function noteChangeIn(field) {
  const view = field.closest(".fields, .json");
  if (view) view.dataset.changed = "yes";
}

// The fields and the JSON are two separate texts, and only the one on show is sent.
function warnOnceOfChanges(event) {
  const whole = event.target.closest(".form");
  const left = whole.querySelector(event.target.checked ? ".fields" : ".json");
  const warning = whole.querySelector(".warn");
  warning.hidden = !(left.dataset.changed && warning.hidden);
  if (!warning.hidden) event.preventDefault();
}

addEventListener("input", ({ target }) => {
  if (target.dataset.draft) saveDraft(target);
  noteChangeIn(target);
  changed(target.form);
});
addEventListener("click", (event) => event.target.name === "as_json" && warnOnceOfChanges(event));
addEventListener("click", ({ target }) => {
  const { add, remove, again } = target.dataset ?? {};
  const form = target.form;
  if (add) {
    const template = target.previousElementSibling;
    template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll(add, nextItem++));
    template.previousElementSibling.querySelector("input:not([type=hidden]), select, textarea")?.focus();
  }
  if (add || remove) noteChangeIn(target);
  if (remove) target.closest(".item").remove();
  if (add || remove) changed(form);
  if (again) {
    forgetRequest(form);
    form.querySelector("button.main").click();
  }
});
