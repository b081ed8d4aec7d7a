// A Web Worker that finds the n for which SHA-256(salt + n) is the challenge.

/** Digests are asynchronous, and waiting for each in turn would cost more than the hashing. */
const BATCH = 500;

self.onmessage = async ({ data: { salt, challenge, maxNumber } }) => {
  const wanted = challenge.match(/../g).map((pair) => parseInt(pair, 16));
  const isWanted = (digest) => new Uint8Array(digest).every((byte, index) => byte === wanted[index]);
  const encoder = new TextEncoder();
  // Only HTTPS and localhost have `subtle`.
  for (let first = 0; crypto.subtle && first <= maxNumber; first += BATCH) {
    const digest = (_, index) => crypto.subtle.digest("SHA-256", encoder.encode(salt + (first + index)));
    const found = (await Promise.all(Array.from({ length: BATCH }, digest))).findIndex(isWanted);
    if (found >= 0) return self.postMessage(first + found);
  }
  self.postMessage(null);
};
