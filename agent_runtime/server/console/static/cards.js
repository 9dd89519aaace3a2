// A click must do what its person saw. So a card keeps its place when it is decided, and new ones come last.

const STEADY_MS = 800;
const unsteadyUntil = new WeakMap();
const cardsIn = (node) => [...node.querySelectorAll("article")];

// Gives `fresh` the cards that are on show, in their order. One that it lacks is marked as gone.
export function holdPlaces(page, fresh) {
  const [shown, wanted] = [page, fresh].map((one) => one.querySelector(".cards"));
  if (!shown || !wanted) return;
  const byKey = new Map(cardsIn(wanted).map((card) => [card.dataset.key, card]));
  const kept = cardsIn(shown).filter((card) => card.dataset.verdict || byKey.has(card.dataset.key));
  wanted.prepend(...kept.map((card) => byKey.get(card.dataset.key) ?? asGone(card)));
}

function asGone(card) {
  card.dataset.gone = "yes";
  const standIn = card.cloneNode(false);
  standIn.dataset.keep = "yes";
  return standIn;
}

// Returns what to call once the page has changed. It notes the cards that have moved all the same, or were edited.
export function watchPlaces(page, say) {
  const before = cardsIn(page).map((card) => ({
    card,
    top: topOf(card),
    version: card.dataset.version,
    isBeingEdited: card.querySelector("[open] [name=edited]"),
  }));
  return () => {
    for (const card of cardsIn(page)) {
      const was = before.find((one) => one.card === card);
      const hasMoved = was?.top !== topOf(card);
      const tookAPlace = hasMoved && before.some((one) => one.card !== card && Math.abs(one.top - topOf(card)) < 60);
      if (was?.isBeingEdited && was.version !== card.dataset.version) {
        say("This call has just been edited, so its form now has the new arguments. What you had not sent is gone.");
      }
      if (tookAPlace || (was && was.version !== card.dataset.version)) {
        unsteadyUntil.set(card, performance.now() + STEADY_MS);
      }
    }
  };
}

const topOf = (card) => card.querySelector(".actions").getBoundingClientRect().top;

export const isUnsteady = (card) => performance.now() < (unsteadyUntil.get(card) ?? 0);

// `verdictOf` gives what became of a card, or nothing if its run may yet wait for it again.
export async function settle(page, verdictOf) {
  for (const card of cardsIn(page)) {
    const verdict = card.querySelector(".verdict");
    if (!card.dataset.gone) verdict.replaceChildren();
    else if (!verdict.hasChildNodes()) verdict.replaceChildren(await verdictOf(card.dataset.verdict));
    if (!verdict.textContent) verdict.replaceChildren();
    card.querySelector(".actions").inert = verdict.hasChildNodes();
  }
}
