// Keeps one release's files together in one cache. A new release fills its own cache whole before it takes over.

declare const self: ServiceWorkerGlobalScope;
// Both are set by tools/site.mjs.
declare const RELEASE: string;
declare const FILES: string[];

const { scope } = self.registration;
// Other copies of loopscope may share the origin.
const family = `loopscope ${scope} `;
const cacheName = family + RELEASE;

async function fill(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: 'no-cache' })));
  await self.skipWaiting();
}

async function takeOver(): Promise<void> {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await self.clients.claim();
}

self.addEventListener('install', (event) => event.waitUntil(fill()));
self.addEventListener('activate', (event) => event.waitUntil(takeOver()));
self.addEventListener('fetch', (event) => {
  const address = event.request.url.replace(/[?#].*/, '');
  const file = address === scope ? 'index.html' : FILES.find((name) => scope + name === address);
  if (file && event.request.method === 'GET') {
    event.respondWith(caches.match(file, { cacheName }).then((kept) => kept ?? fetch(event.request)));
  }
});

export {};
