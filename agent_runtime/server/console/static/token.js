// The token is kept for this tab only. A new tab asks the others of the same server for it.
// Signing out changes a mark that all tabs share, so it also reaches one that is showing another site just then.

const tabs = new BroadcastChannel(`agent-runtime ${location.pathname}`);
const KEY = `token ${location.pathname}`;
const MARK = `signed out ${location.pathname}`;

const mark = () => localStorage.getItem(MARK) ?? "";

export function token() {
  if (sessionStorage.getItem(KEY) && (sessionStorage.getItem(MARK) ?? "") !== mark()) keep(null);
  return sessionStorage.getItem(KEY);
}

export function keep(value) {
  for (const key of Object.keys(sessionStorage)) {
    if (key === KEY || key.startsWith(`draft ${location.pathname}`)) sessionStorage.removeItem(key);
  }
  if (!value) return;
  sessionStorage.setItem(KEY, value);
  sessionStorage.setItem(MARK, mark());
}

export function signOutEverywhere() {
  localStorage.setItem(MARK, crypto.getRandomValues(new Uint32Array(2)).join("-"));
  localStorage.removeItem("name");
  keep(null);
}

export function shareAmongTabs(changed) {
  addEventListener("storage", ({ key }) => key === MARK && changed());
  tabs.onmessage = ({ data }) => {
    if (data.ask) {
      if (token()) tabs.postMessage({ token: token(), mark: mark() });
    } else if (!token() && data.mark === mark()) {
      keep(data.token);
      changed();
    }
  };
  if (!token()) tabs.postMessage({ ask: true });
}
