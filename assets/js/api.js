// Calls the web API.

const randomNumber = () => crypto.getRandomValues(new Uint32Array(1))[0];
const tab = randomNumber();
const formIds = new WeakMap();

/**
 * The reply of a route: a path, after its method unless that is POST. A refusal is thrown, with its
 * `code`, `message` and `field`. `form` lets the server refuse a repeat, and a change from a page
 * that is out of date.
 */
export async function send(route, body, form) {
  const [path, method = "POST"] = route.split(" ").reverse();
  const headers = { "Content-Type": "application/json", ...identify(form) };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server cannot be reached. Check your connection, then try again.");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply ?? {};
  throw Object.assign(new Error(`The server refused this (${response.status}).`), reply);
}

/** What a form sends after an edit is no repeat. */
export function renew(form) {
  formIds.set(form, randomNumber());
}

function identify(form) {
  const { viewer, account, revision } = document.querySelector("main").dataset;
  if (!form || !revision) return {};
  if (!formIds.has(form)) renew(form);
  return { "Jobwire-Form": JSON.stringify({ viewer, account, revision: Number(revision), tab, id: formIds.get(form) }) };
}
