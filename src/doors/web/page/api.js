// Every request carries the key from the page's own address.

const key = new URLSearchParams(location.search).get("key") ?? "";

/** The server cannot be reached, or is no longer the one that gave this key. */
export class Gone extends Error {}

/**
 * @param {string} name
 * @param {object} given
 * @returns {Promise<any>}
 */
export async function ask(name, given = {}) {
  const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(given) }).catch(() => {
    throw new Gone("The server has gone. Run worklog ui again, and open the address that it prints.");
  });
  if (response.ok) return response.json();
  if (response.status === 413) throw new Error("The request is longer than the limit of 4 MB.");
  throw new (response.status === 403 ? Gone : Error)(await response.text());
}

/**
 * Calls a write tool, and tells the page, which shows the reply and looks at the log again.
 * @param {string} tool
 * @param {object} given
 */
export async function write(tool, given) {
  const { text } = await ask("call", { tool, arguments: given });
  dispatchEvent(new CustomEvent("reply", { detail: text }));
}
