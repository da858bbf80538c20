// Makes the hosted page installable, and able to load with the network off.

import { scriptUrl } from './share';

/**
 * Registers the service worker, if this is our own index.html. Other pages that use the `app` attribute do not have
 * one.
 */
export function workOffline(): void {
  const isOurPage = document.documentElement.hasAttribute('data-installable');
  if (!isOurPage || !location.protocol.startsWith('http') || !isSecureContext) return;
  // The link is added here and not in the HTML, because a page on `file://` may not fetch a manifest.
  const href = new URL('manifest.webmanifest', scriptUrl).href;
  document.head.append(Object.assign(document.createElement('link'), { rel: 'manifest', href }));
  // Some private windows have no service workers; the page then simply needs the network.
  const { serviceWorker } = navigator as Partial<Navigator>;
  serviceWorker?.register(new URL('service-worker.js', scriptUrl)).catch(() => undefined);
}
