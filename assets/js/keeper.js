// The service worker that holds the session on a local address. src/web/keeper.rs says why.

const storage = caches.open("session");
let secret = storage.then(async (kept) => (await kept.match("/secret"))?.text());

async function keep(given) {
  const fresh = given ?? (await takeFromCookie());
  if (fresh) await (await storage).put("/secret", new Response(fresh));
  return fresh;
}

async function takeFromCookie() {
  const response = await fetch("/sign-in/without-cookie", { method: "POST" });
  return response.ok ? response.text() : undefined;
}

/**
 * A request that is sent again from here looks like the site's own. So, as with a Lax cookie,
 * another site may lead to a page and do nothing more.
 */
function deservesSession({ url, mode, method, destination, referrer }) {
  const { origin, pathname } = new URL(url);
  if (origin !== location.origin || pathname.startsWith("/assets/")) return false;
  if (mode !== "navigate" || referrer.startsWith(`${origin}/`)) return true;
  return method === "GET" && destination === "document" && !pathname.startsWith("/api/");
}

async function withSession(request) {
  const [headers, known] = [new Headers(request.headers), await secret];
  if (known) headers.set("Jobwire-Session", known);
  return fetch(new Request(request, { headers }));
}

self.addEventListener("install", (event) => {
  // Without a route, Chrome loads a page while this worker wakes, and so without the session.
  event.addRoutes?.({ condition: { urlPattern: new URLPattern({}) }, source: "fetch-event" });
  self.skipWaiting();
});
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => {
  const [before, keeping] = [secret, keep(event.data)];
  secret = keeping.then((fresh) => fresh ?? before).catch(() => before);
  event.waitUntil(keeping.then(() => event.ports[0].postMessage("kept")));
});
self.addEventListener("fetch", (event) => {
  if (deservesSession(event.request)) event.respondWith(withSession(event.request));
});
