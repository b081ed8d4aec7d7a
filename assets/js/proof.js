// Gets a proof of work ready in the background, for requests that would spend a model call.
// Without one the server answers from its own rules, so no failure here is an error.

/** Of a challenge's ten minutes. */
const USABLE_MILLISECONDS = 8 * 60 * 1000;
const prepared = new Map();

export function prepareProof(purpose) {
  if (prepared.get(purpose)?.until > Date.now()) return;
  const proof = prove(purpose).catch(() => undefined);
  prepared.set(purpose, { proof, until: Date.now() + USABLE_MILLISECONDS });
}

/** A proof works once. Undefined when none is required. */
export function takeProof(purpose) {
  prepareProof(purpose);
  const { proof } = prepared.get(purpose);
  prepared.delete(purpose);
  return proof;
}

async function prove(purpose) {
  const { required, challenge } = await (await fetch(`/api/pow?for=${purpose}`)).json();
  if (!required) return undefined;
  const worker = new Worker(new URL("solver.js", import.meta.url));
  const number = await new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
    worker.postMessage(challenge);
  }).finally(() => worker.terminate());
  const base64 = btoa(JSON.stringify({ ...challenge, number }));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
