// Makes what the Share menu copies to the clipboard: a link, an element or an iframe.

import { engine, type ShareKind } from './engine';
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

async function textToShare(kind: ShareKind, json: string): Promise<string> {
  if (kind === 'element') {
    const defaults = (await engine()).compose('{}', {});
    return elementSnippet(json, defaults, scriptUrl.startsWith('http') ? scriptUrl : 'loopscope.js');
  }
  const fragment = await toFragment(json);
  return kind === 'link' ? pageUrl() + fragment : iframeSnippet(pageUrl(), fragment);
}

function advice(kind: ShareKind, text: string): string {
  const LONG_LINK = 8000;
  if (kind === 'element') return 'Paste it into HTML or Markdown, and keep a copy of loopscope.js with it.';
  if (!location.protocol.startsWith('http') || /^(localhost|127\.)/.test(location.hostname)) {
    return 'This address works only on this computer. To send it, use Export, “Save as one HTML file”.';
  }
  if (text.length > LONG_LINK) return 'It is long, and mail or chat may cut it. “Save as one HTML file” is safer.';
  return kind === 'link'
    ? 'The document is in the link itself; no server sees it.'
    : 'For platforms that strip scripts.';
}

/** Copies text to the clipboard, and returns a sentence that says whether that worked. */
export async function copy(text: string): Promise<string> {
  try {
    await navigator.clipboard.writeText(text);
    return 'Copied.';
  } catch {
    return 'The browser does not allow copying here. Save the file instead.';
  }
}

export async function share(kind: ShareKind, json: string) {
  const text = await textToShare(kind, json);
  let outcome = 'Copied.';
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    outcome = 'Select the text above and copy it.';
  }
  return { kind, text, remark: `${outcome} ${advice(kind, text)}` };
}
