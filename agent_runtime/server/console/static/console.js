// Shows the page that the address names, keeps it fresh, and posts its forms. All markup comes from the server, escaped.

import { morph } from "./morph.js";
import { keep, shareAmongTabs, signOutEverywhere, token } from "./token.js";

const POLL_MS = 2000;
const SETTLE_MS = 600;
const $ = (id) => document.getElementById(id);
const requestKeys = new WeakMap();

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
  const [, name = "unknown", query] = (location.hash || "#runs").match(/^#([a-z]+)(?:\?(.*))?$/) ?? [];
  view = { url: `console/${name}?${query ?? ""}`, version: "", left: new AbortController() };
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
  const spoken = mine.spoken;
  try {
    const answer = await (await ask(`${mine.url}&seen=${mine.version}`, { signal: mine.left.signal })).json();
    $("trouble").textContent = "";
    $("menu").hidden = $("who").hidden = false;
    $("app").textContent = answer.app ?? "agent-runtime";
    $("role").textContent = answer.name ? `${answer.name} (${answer.role})` : answer.role;
    $("sign-out").hidden = !token();
    $("waiting").textContent = answer.waiting || "";
    if (answer.page) show(mine, answer);
    spoken?.remove(); // These tokens are in the page now.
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
  const isFirst = !mine.version;
  const places = () => [...$("page").querySelectorAll("article")].map((one) => one.dataset.key).join();
  const before = places();
  const hadFocus = $("page").contains(document.activeElement);
  const wasAtEnd = isAtEnd();
  Object.assign(mine, { version, title: page.title, follow: page.follow, isChat: page.section === "chat" });
  morph($("page"), parsed(page.html));
  if (!places().startsWith(before)) {
    // Another decision may now be where the pointer is. A click that was meant for the old one must not land on it.
    $("page").classList.add("settling");
    setTimeout(() => $("page").classList.remove("settling"), SETTLE_MS);
  }
  if (isFirst || !before) fillNames($("page"));
  for (const link of $("menu").children) link.ariaCurrent = link.hash === `#${page.section}` ? "page" : null;
  if (isFirst) scrollTo(0, 0);
  if (isFirst || (hadFocus && !$("page").contains(document.activeElement))) {
    ($("page").querySelector(".composer textarea") ?? $("page").querySelector("h1")).focus({ preventScroll: true });
  }
  if (mine.isChat && (isFirst || wasAtEnd)) scrollToEnd();
}

const isAtEnd = () => innerHeight + scrollY >= document.body.scrollHeight - 40;
const scrollToEnd = () => scrollTo(0, document.body.scrollHeight);

// EventSource cannot send a header. A stream that breaks is opened again by the next refresh.
async function follow(mine) {
  mine.following = new AbortController();
  try {
    const response = await ask(mine.follow, { signal: AbortSignal.any([mine.left.signal, mine.following.signal]) });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk; !(chunk = await reader.read()).done; ) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) if (line.startsWith("data: ")) hear(mine, JSON.parse(line.slice("data: ".length)));
    }
  } catch {
    // The next refresh says what is wrong.
  }
  mine.following = null;
}

function hear(mine, event) {
  if (event.kind !== "token") {
    mine.spoken?.remove();
    mine.spoken = mine.speaking;
    mine.speaking = null;
    return refresh();
  }
  const wasAtEnd = isAtEnd();
  mine.speaking ??= element("div", "");
  mine.speaking.append(event.text);
  if (!mine.speaking.isConnected) $("page").querySelector(".typing")?.append(mine.speaking);
  if (mine.isChat && wasAtEnd) scrollToEnd();
}

async function post(form, action) {
  if (form.ariaBusy) return;
  const output = form.querySelector("output");
  const fields = Object.fromEntries([...form.elements].filter((one) => one.name).map((one) => [one.name, one.value]));
  const body = JSON.stringify({ ...fields, by: localStorage.getItem("name") ?? "" });
  // The key stays until the server has answered, so that trying again after a lost reply starts nothing twice.
  let request = requestKeys.get(form);
  if (request?.what !== action + body) {
    request = { what: action + body, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    requestKeys.set(form, request);
  }
  form.ariaBusy = "true";
  output.replaceChildren();
  try {
    const headers = { "Content-Type": "application/json", "Idempotency-Key": request.key };
    const answer = await (await ask(`console/${action}`, { method: "POST", headers, body })).json();
    requestKeys.delete(form);
    if (answer.output) output.replaceChildren(parsed(answer.output));
    if (answer.said) say(parsed(answer.said));
    if (answer.clear) form.reset();
    if (answer.go && form.isConnected) location.hash = answer.go;
  } catch (error) {
    const text = error instanceof TypeError ? "No answer came from the server. It is safe to try again." : error.message;
    if (form.isConnected) output.replaceChildren(element("div", "note text bad", text));
    if (!form.isConnected || form.closest("article")) say(text); // Its form may be about to go.
  }
  form.ariaBusy = null;
  refresh();
}

function say(content) {
  $("said").replaceChildren(content);
  clearTimeout(saidTimer);
  saidTimer = setTimeout(() => $("said").replaceChildren(), 8000);
}

async function download(url) {
  try {
    const href = URL.createObjectURL(await (await ask(url)).blob());
    Object.assign(document.createElement("a"), { href, download: "run.json" }).click();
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
    location.hash = `${form.dataset.go}?${new URLSearchParams(new FormData(form))}`;
  } else {
    post(form, event.submitter?.dataset.post ?? form.dataset.post);
  }
});
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.dataset?.enterSends) return;
  event.preventDefault();
  event.target.form.querySelector("button").click();
});
addEventListener("input", ({ target }) => target.dataset.name && localStorage.setItem("name", target.value));
addEventListener("click", ({ target }) => target.dataset?.download && download(target.dataset.download));
addEventListener("hashchange", open);
// A browser allows few connections to one server, so a tab that is out of sight gives its own up.
addEventListener("visibilitychange", () => (document.hidden ? view?.following?.abort() : refresh()));
$("sign-out").addEventListener("click", () => {
  signOutEverywhere();
  signIn();
});
setInterval(() => document.hidden || refresh(), POLL_MS);
open();
shareAmongTabs(open);
