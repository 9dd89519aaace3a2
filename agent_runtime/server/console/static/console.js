// Shows the page that the address names, keeps it fresh, and posts its forms. All markup comes from the server, escaped.

import { holdPlaces, isUnsteady, settle, watchPlaces } from "./cards.js";
import { fieldsOf, forgetRequest, requestKey, restoreDraft, saveDraft } from "./forms.js";
import { morph } from "./morph.js";
import { keep, shareAmongTabs, signOutEverywhere, token } from "./token.js";

const POLL_MS = 2000;
const $ = (id) => document.getElementById(id);

let view = null; // The page on the screen: its address, its version, and what it follows.
let saidTimer;

class Refusal extends Error {}

async function ask(url, options = {}) {
  const sent = token();
  const bearer = sent ? { Authorization: `Bearer ${sent}` } : {};
  const response = await fetch(url, { ...options, headers: { ...bearer, ...options.headers } });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  if (response.status === 401 && sent === token()) {
    keep(null);
    signIn(sent && "That token is not valid here. A server that makes its own has a new link each time that it starts.");
  }
  throw new (response.status < 500 ? Refusal : Error)(error ?? `The server answered ${response.status}.`);
}

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function parsed(html) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  for (const time of content.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
  return content;
}

function fillNames(within) {
  for (const input of within.querySelectorAll("[data-name]")) input.value = localStorage.getItem("name") ?? "";
}

function leave() {
  view?.left.abort();
  view = null;
  $("page").replaceChildren();
  $("trouble").textContent = "";
}

function signIn(why) {
  leave();
  $("said").replaceChildren();
  $("app").textContent = "agent-runtime";
  document.title = "Sign in · agent-runtime";
  $("menu").hidden = $("who").hidden = true;
  $("sign-in").hidden = false;
  $("sign-in").querySelector("output").replaceChildren(why ? element("div", "note bad", why) : "");
  fillNames($("sign-in"));
  $("token").focus();
}

function open() {
  if (location.hash.startsWith("#token=")) {
    keep(location.hash.slice("#token=".length));
    history.replaceState(null, "", "#runs");
  }
  if (!token() && !document.body.dataset.ownAuth) return signIn();
  leave();
  $("sign-in").hidden = true;
  loadAddress({ isNew: true });
}

function loadAddress(state) {
  view?.left.abort();
  const [, name = "unknown", query] = (location.hash || "#runs").match(/^#([a-z]+)(?:\?(.*))?$/) ?? [];
  view = { url: `console/${name}?${query ?? ""}`, version: "", left: new AbortController(), ...state };
  refresh();
}

// One request at a time, with a rest after a slow one, however many events ask for it.
async function refresh() {
  const mine = view;
  if (!mine) return;
  mine.isStale = true;
  if (mine.isLoading) return;
  mine.isLoading = true;
  while (mine.isStale && mine === view) {
    mine.isStale = false;
    const began = performance.now();
    await load(mine);
    await new Promise((rested) => setTimeout(rested, Math.min(performance.now() - began, POLL_MS)));
  }
  mine.isLoading = false;
}

async function load(mine) {
  try {
    const answer = await (await ask(`${mine.url}&seen=${mine.version}`, { signal: mine.left.signal })).json();
    if (mine !== view) return;
    $("trouble").textContent = "";
    $("menu").hidden = $("who").hidden = false;
    $("app").textContent = answer.app ?? "agent-runtime";
    $("role").textContent = answer.name ? `${answer.name} (${answer.role})` : answer.role;
    $("sign-out").hidden = !token();
    $("waiting").textContent = answer.waiting ? answer.waiting.toLocaleString() : "";
    if (answer.page) show(mine, answer);
    showTyping(mine, answer.typing);
    await settle($("page"), verdictOf);
    for (const output of $("page").querySelectorAll("output[data-watch]")) await watch(output);
    document.title = `${answer.waiting ? `(${answer.waiting}) ` : ""}${mine.title} · agent-runtime`;
    if (mine.follow && !mine.following && !document.hidden) follow(mine);
  } catch (error) {
    if (mine !== view) return;
    $("menu").hidden = $("who").hidden = false;
    if (error instanceof Refusal) {
      mine.version = "";
      $("page").replaceChildren(element("h1", "", "Nothing to show"), element("div", "note bad", error.message));
    } else {
      const why = error instanceof TypeError ? "The server cannot be reached." : error.message;
      $("trouble").textContent = `${why} What you see may be out of date. Trying again…`;
    }
  }
}

function show(mine, { version, page }) {
  const hadFocus = $("page").contains(document.activeElement);
  const wasAtEnd = isAtEnd();
  const isFirst = mine.isNew;
  Object.assign(mine, { version, title: page.title, follow: page.follow, isChat: page.is_read_from_end, isNew: false });
  const fresh = parsed(page.html);
  const notePlaces = watchPlaces($("page"), say);
  holdPlaces($("page"), fresh);
  morph($("page"), fresh);
  for (const link of $("menu").children) link.ariaCurrent = link.hash === `#${page.section}` ? "page" : null;
  if (isFirst) {
    fillNames($("page"));
    restoreDraft($("page"));
    scrollTo(0, history.state?.top ?? 0);
  }
  if (isFirst || (hadFocus && !$("page").contains(document.activeElement))) {
    ($("page").querySelector(".composer textarea") ?? $("page").querySelector("h1")).focus({ preventScroll: true });
  }
  if (mine.isChat && (isFirst || wasAtEnd)) scrollToEnd();
  notePlaces();
}

function showTyping(mine, html) {
  const [place, wasAtEnd] = [$("page").querySelector(".typing"), isAtEnd()];
  if (!place || place.shown === html) return;
  place.shown = html;
  place.replaceChildren(parsed(html));
  if (mine.isChat && wasAtEnd) scrollToEnd();
}

async function verdictOf(address) {
  try {
    return parsed((await (await ask(`console/${address}`)).json()).html ?? "");
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

function showOutput(output, answer) {
  if (output.shown !== answer.output || !output.hasChildNodes()) output.replaceChildren(parsed(answer.output));
  output.shown = answer.output;
  if (answer.watch) output.dataset.watch = answer.watch;
  else delete output.dataset.watch;
}

async function watch(output) {
  const address = output.dataset.watch;
  const answer = await (await ask(`console/${address}`)).json();
  if (output.dataset.watch === address) showOutput(output, answer);
}

const isAtEnd = () => innerHeight + scrollY >= document.body.scrollHeight - 40;
const scrollToEnd = () => scrollTo(0, document.body.scrollHeight);

// EventSource cannot send a header. A stream that breaks is opened again by the next refresh.
async function follow(mine) {
  mine.following = new AbortController();
  try {
    const response = await ask(mine.follow, { signal: AbortSignal.any([mine.left.signal, mine.following.signal]) });
    const reader = response.body.getReader();
    while (!(await reader.read()).done) refresh();
  } catch {
    // The next refresh says what is wrong.
  }
  mine.following = null;
}

async function post(form, submitter) {
  if (form.ariaBusy) return;
  const action = submitter?.dataset.post ?? form.dataset.post;
  const [output, card] = [form.querySelector("output"), form.closest("article")];
  if (card && isUnsteady(card)) return say("Nothing was decided, since this card had only just changed. Look at it again.");
  const body = JSON.stringify({ ...fieldsOf(form, submitter), by: localStorage.getItem("name") ?? "" });
  const headers = { "Content-Type": "application/json", "Idempotency-Key": requestKey(form, action + body) };
  // A message leaves its field at once, so that whatever is typed next is kept.
  const message = action === form.dataset.post ? form.querySelector("[data-draft]") : null;
  const sent = message?.value;
  if (message) {
    message.value = "";
    saveDraft(message);
  }
  form.ariaBusy = "true";
  showOutput(output, { output: "" });
  try {
    const answer = await (await ask(`console/${action}`, { method: "POST", headers, body })).json();
    if (message) forgetRequest(form);
    if (answer.output) showOutput(output, answer);
    if (answer.said) say(parsed(answer.said));
    if (answer.go && form.isConnected) message ? goOnTyping(answer.go, message) : (location.hash = answer.go);
  } catch (error) {
    const text = error instanceof TypeError ? "No answer came from the server. It is safe to try again." : error.message;
    if (form.isConnected) output.replaceChildren(element("div", "note text bad", text));
    if (!form.isConnected || card) say(text);
    if (message) message.value = [sent, message.value].filter(Boolean).join("\n");
    if (message?.isConnected) saveDraft(message);
  }
  form.ariaBusy = null;
  refresh();
}

// The page becomes that of the new thread, around the field.
function goOnTyping(address, message) {
  if (location.hash === `#${address}`) return;
  saveDraft({ value: "" });
  history.pushState(null, "", `#${address}`);
  saveDraft(message);
  loadAddress({ isNew: false });
}

function say(content) {
  $("said").replaceChildren(content);
  clearTimeout(saidTimer);
  saidTimer = setTimeout(() => $("said").replaceChildren(), 8000);
}

async function download({ download: url, file }) {
  try {
    const href = URL.createObjectURL(await (await ask(url)).blob());
    Object.assign(document.createElement("a"), { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    say(error.message);
  }
}

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.id === "sign-in") {
    const typed = $("token").value.trim();
    $("token").value = "";
    if (!/^[!-~]+$/.test(typed)) return signIn("A token has only ASCII letters, digits and signs.");
    keep(typed);
    open();
  } else if (form.dataset.go) {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    if (query.has("since") || query.has("until")) query.set("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
    location.hash = `${form.dataset.go}?${query}`;
  } else {
    post(form, event.submitter);
  }
});
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.dataset?.enterSends) return;
  event.preventDefault();
  event.target.form.querySelector("button").click();
});
addEventListener("input", ({ target }) => target.dataset.name && localStorage.setItem("name", target.value));
addEventListener("click", ({ target }) => target.dataset?.download && download(target.dataset));
addEventListener("hashchange", open);
// Back returns to the place in a list. A page that the browser keeps for Back holds nothing, and asks anew.
history.scrollRestoration = "manual";
addEventListener("click", ({ target }) => target.closest?.("a") && history.replaceState({ top: scrollY }, ""));
addEventListener("pagehide", () => signIn());
addEventListener("pageshow", ({ persisted }) => persisted && open());
// A browser allows few connections to one server, so a tab that is out of sight gives its own up.
addEventListener("visibilitychange", () => (document.hidden ? view?.following?.abort() : refresh()));
$("sign-out").addEventListener("click", () => {
  signOutEverywhere();
  signIn();
});
setInterval(() => document.hidden || refresh(), POLL_MS);
open();
shareAmongTabs(open);
