// Writes the HTML that embeds a document in someone else's page.

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '"': '&quot;', "'": '&#39;', '\n': '&#10;' };

/**
 * Escapes text for HTML. A line break before a blank line is escaped too, because a blank line ends HTML in Markdown.
 */
function escapeHtml(text: string, quote = ''): string {
  return text.replace(new RegExp(`[&<${quote}]|\\n(?=\\s*\\n)`, 'g'), (character) => ENTITIES[character] ?? character);
}

/** Quotes an attribute's value. It uses single quotes if the value has double ones, which keeps JSON readable. */
function quoted(value: string): string {
  const quote = value.includes('"') ? "'" : '"';
  return quote + escapeHtml(value, quote) + quote;
}

interface Written {
  version: number;
  text: string;
  parameters: object;
  steps: string;
  exercise?: { task: string; question: string } | null;
}

/** Returns the parts of `value` that differ from `usual`, or `undefined` if the two are equal. */
function difference(value: unknown, usual: unknown): unknown {
  const isRecord = (candidate: unknown): candidate is Record<string, unknown> => candidate?.constructor === Object;
  if (JSON.stringify(value) === JSON.stringify(usual)) return undefined;
  if (!isRecord(value) || !isRecord(usual)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, difference(field, usual[key])]));
}

/**
 * Returns a script tag and a `<loop-scope>` element that show the document `json`. The text, the parameters, the steps and
 * an exercise are written so that an author can edit them. Whatever else differs from the default document goes into `state`.
 */
export function elementSnippet(json: string, defaultJson: string, views: string): string {
  const { version, text, parameters, steps, exercise, ...rest } = JSON.parse(json) as Written;
  const state = JSON.stringify(difference(rest, JSON.parse(defaultJson)) ?? {});
  const attributes = {
    views,
    parameters: Object.entries(parameters)
      .map(([name, value]) => `${name}=${String(value)}`)
      .join(' '),
    steps,
    exercise: exercise?.task ?? '',
    question: exercise?.question ?? '',
    // A state that names no version has the first.
    state: state === '{}' ? '' : JSON.stringify({ version, ...(JSON.parse(state) as object) }),
  };
  const written = Object.entries(attributes).map(([name, value]) => value && ` ${name}=${quoted(value)}`);
  return `<script src="loopscope.js"></script>
<loop-scope${written.join('')}>
<pre><code class="language-loopscope">${escapeHtml(text)}</code></pre>
</loop-scope>
`;
}

/** Returns an iframe that opens the application at `pageUrl` as a figure, with the document in `fragment`. */
export function iframeSnippet(pageUrl: string, fragment: string, views: string): string {
  const source = quoted(`${pageUrl}?embed${views && `&views=${views.replaceAll(' ', ',')}`}${fragment}`);
  return `<iframe src=${source} title="loopscope" width="100%" height="520" style="border:0" loading="lazy"></iframe>\n`;
}
