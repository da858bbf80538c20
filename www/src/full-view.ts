// Opens an embedded figure's document in the whole application, in a new tab.

import { ownSource, type Engine } from './engine';
import { toFragment } from './link';
import { scriptUrl } from './share';

/** Returns the application and the document as one page that needs no other file. */
export function standalonePage(rust: Engine, document: string): Blob {
  return new Blob([rust.standalonePage(ownSource(), document)], { type: 'text/html' });
}

/**
 * `app` is the address of a hosted page. A host often serves only the script, and then the page is made here. Such a page
 * inherits the host's Content-Security-Policy, which allows the script from its address but seldom inline.
 */
export async function openFullView(rust: Engine, document: string, app: string | null): Promise<void> {
  // Safari opens a window only in direct answer to a click, so this must come before anything is awaited.
  const tab = window.open('', '_blank');
  if (!tab) throw new Error('The browser did not allow a new tab.');
  tab.opener = null;
  if (app !== null) {
    tab.location.href = new URL(app + (await toFragment(document)), location.href).href;
    return;
  }
  const page = scriptUrl.startsWith('http')
    ? new Blob([rust.pageThatLoads(scriptUrl, document)], { type: 'text/html' })
    : standalonePage(rust, document);
  tab.location.href = URL.createObjectURL(page);
}
