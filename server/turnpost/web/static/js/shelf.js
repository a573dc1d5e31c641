// One value that outlasts a reload, kept apart for each player who uses this browser.

export function shelf(name) {
  const key = `turnpost ${document.body.dataset.player} ${name}`;
  // Storage may be switched off or full. The value then lasts as long as the page.
  const tried = (act) => {
    try {
      return act();
    } catch {
      return null;
    }
  };
  let value = tried(() => JSON.parse(localStorage.getItem(key)));
  return {
    get: () => value,
    put(next) {
      value = next;
      tried(() => localStorage.setItem(key, JSON.stringify(next)));
    },
    clear() {
      value = null;
      tried(() => localStorage.removeItem(key));
    },
  };
}
