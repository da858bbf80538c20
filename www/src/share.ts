// Makes what the Share menu copies to the clipboard: a link, an element or an iframe.

import { engine, type ShareKind, type Snippet } from './engine';
import { toFragment } from './link';
import { elementSnippet, iframeSnippet } from './snippets';

/**
 * This is the script's address, or empty if the script is inline. It is read here because `currentScript` is only set
 * while the script first runs.
 */
export const scriptUrl =
  typeof document === 'undefined' ? '' : ((document.currentScript as HTMLScriptElement | null)?.src ?? '');

export function pageUrl(): string {
  return location.href.replace(/[?#].*/, '');
}

async function textToShare(kind: ShareKind, json: string, views: string): Promise<string> {
  if (kind === 'element') return elementSnippet(json, (await engine()).compose(null, {}), views);
  const fragment = await toFragment(json);
  return kind === 'link' ? pageUrl() + fragment : iframeSnippet(pageUrl(), fragment, views);
}

function advice(kind: ShareKind, text: string): string {
  const LONG_LINK = 8000;
  if (kind === 'element')
    return 'Paste it into HTML or Markdown, and save loopscope.js beside that file. It works offline.';
  if (!location.protocol.startsWith('http') || /^(localhost|127\.)/.test(location.hostname)) {
    return 'This address works only on this computer. To send it, use Export, “Save as one HTML file”.';
  }
  if (text.length > LONG_LINK) return 'It is long, and mail or chat may cut it. “Save as one HTML file” is safer.';
  return kind === 'link'
    ? 'The document is in the link itself; no server sees it.'
    : 'For platforms that strip scripts.';
}

const COPIED = 'Copied.';

/** Copies text to the clipboard, and returns a sentence that says whether that worked. */
export async function copy(text: string): Promise<string> {
  try {
    await navigator.clipboard.writeText(text);
    return COPIED;
  } catch {
    return 'The browser does not allow copying here. Save the file, or select the text.';
  }
}

export async function share(kind: ShareKind, json: string, views: string): Promise<Snippet> {
  // The page that “Open full view” makes has an address only in this tab.
  if (kind !== 'element' && location.protocol === 'blob:') {
    const advice = 'This page has no address to link to. Use Embed, or Export, “Save as one HTML file”.';
    return { text: '', outcome: '', advice };
  }
  const text = await textToShare(kind, json, views);
  // Safari copies only in direct answer to a click. The menu's Copy button is there for that.
  const outcome = (await copy(text)) === COPIED ? COPIED : '';
  return { text, outcome, advice: advice(kind, text) };
}
