// What the Share menu copies: a link, an element, or an iframe.

import { engine, type ShareKind } from './engine';
import { toFragment } from './link';

/** Empty where the script stands in the page itself. It can only be asked for while the script first runs. */
export const scriptUrl =
  typeof document === 'undefined' ? '' : ((document.currentScript as HTMLScriptElement | null)?.src ?? '');

export function pageUrl(): string {
  return location.href.replace(/[?#].*/, '');
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '"': '&quot;', "'": '&#39;', '\n': '&#10;' };

/** A line break before a blank line is escaped too, since in Markdown that would end the HTML. */
function escapeHtml(text: string, quote = ''): string {
  return text.replace(new RegExp(`[&<${quote}]|\\n(?=\\s*\\n)`, 'g'), (character) => ENTITIES[character] ?? character);
}

/** In the kind of quotes that keeps JSON readable. */
function quoted(value: string): string {
  const quote = value.includes('"') ? "'" : '"';
  return quote + escapeHtml(value, quote) + quote;
}

/** What `value` has that `usual` has not; `undefined` if they are alike. */
function difference(value: unknown, usual: unknown): unknown {
  const isRecord = (candidate: unknown): candidate is Record<string, unknown> => candidate?.constructor === Object;
  if (JSON.stringify(value) === JSON.stringify(usual)) return undefined;
  if (!isRecord(value) || !isRecord(usual)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, difference(field, usual[key])]));
}

async function elementSnippet(json: string): Promise<string> {
  const { text, parameters, steps, ...rest } = JSON.parse(json) as { text: string; parameters: object; steps: string };
  const state = difference(rest, JSON.parse((await engine()).compose('{}', {})));
  const attributes = {
    parameters: Object.entries(parameters)
      .map(([name, value]) => `${name}=${String(value)}`)
      .join(' '),
    steps,
    state: JSON.stringify(state ?? {}).replace(/^\{\}$/, ''),
  };
  const written = Object.entries(attributes).map(([name, value]) => value && ` ${name}=${quoted(value)}`);
  const script = scriptUrl.startsWith('http') ? scriptUrl : 'loopscope.js';
  return `<script src=${quoted(script)}></script>
<loop-scope${written.join('')}>
<pre><code class="language-loopscope">${escapeHtml(text)}</code></pre>
</loop-scope>
`;
}

async function textToShare(kind: ShareKind, json: string): Promise<string> {
  if (kind === 'element') return elementSnippet(json);
  const fragment = await toFragment(json);
  if (kind === 'link') return pageUrl() + fragment;
  const source = quoted(`${pageUrl()}?embed${fragment}`);
  return `<iframe src=${source} title="loopscope" width="100%" height="520" style="border:0" loading="lazy"></iframe>\n`;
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
