// Keeps the site's own files, so that it works offline after one visit. Nothing else is kept.
// A new build has new digests. It is fetched whole, and then it replaces the old one.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const FOLDER = worker.registration.scope;
// Other sites on this host share its caches, so the names of ours begin with our folder.
const CACHE_PREFIX = `ibm1620 ${FOLDER} `;
const CACHE = CACHE_PREFIX + VERSION;

async function keepFiles() {
  const requests = Object.entries(DIGESTS).map(
    ([name, integrity]) => new Request(FOLDER + name, { integrity, cache: "no-cache" }),
  );
  await (await caches.open(CACHE)).addAll(requests);
  await worker.skipWaiting();
}

async function dropOldBuilds() {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldBuilds()));
worker.addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  const name = address.slice(FOLDER.length) || "index.html";
  if (!address.startsWith(FOLDER) || !Object.hasOwn(DIGESTS, name)) return;
  const kept = caches.match(FOLDER + name, { cacheName: CACHE, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});
