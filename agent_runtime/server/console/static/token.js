// The token is kept for this tab only. A new tab asks the others of the same server for it.

const tabs = new BroadcastChannel(`agent-runtime ${location.pathname}`);
const KEY = `token ${location.pathname}`;

export const token = () => sessionStorage.getItem(KEY);

export function keep(value) {
  if (value) sessionStorage.setItem(KEY, value);
  else sessionStorage.removeItem(KEY);
}

export function signOutEverywhere() {
  keep(null);
  tabs.postMessage({ token: null });
}

export function shareAmongTabs(changed) {
  tabs.onmessage = ({ data }) => {
    if (data.ask) {
      if (token()) tabs.postMessage({ token: token() });
    } else if (!data.token || !token()) {
      keep(data.token);
      changed();
    }
  };
  if (!token()) tabs.postMessage({ ask: true });
}
