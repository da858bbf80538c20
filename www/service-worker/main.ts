// The service worker lets the page load offline. Each release has a cache of its own, and fills it completely before it
// takes over, so a page never mixes the files of two releases.

declare const self: ServiceWorkerGlobalScope;
// tools/site.mjs defines these two names when it bundles this file.
declare const RELEASE: string;
declare const FILES: string[];

const { scope } = self.registration;
// The scope is part of the name, because other copies of loopscope may be hosted on the same origin.
const family = `loopscope ${scope} `;
const cacheName = family + RELEASE;

async function fill(): Promise<void> {
  const cache = await caches.open(cacheName);
  const keep = async (file: string) => {
    const response = await fetch(file, { cache: 'no-cache' });
    if (!response.ok) throw new Error(`${file}: status ${response.status}`);
    // Many hosts redirect index.html to its folder. A browser refuses to open a page from a response that remembers a
    // redirect, so a copy is kept.
    await cache.put(file, new Response(response.body, response));
  };
  await Promise.all(FILES.map(keep));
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
  const address = event.request.url.replace(/[?#].*/, '').replace(/\/$/, '/index.html');
  const file = FILES.find((name) => scope + name === address);
  if (file && event.request.method === 'GET') {
    event.respondWith(caches.match(file, { cacheName }).then((kept) => kept ?? fetch(event.request)));
  }
});

export {};
