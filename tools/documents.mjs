// Collects the files that lie beside the page: those of www/public, the course, and the manual, which is the README and
// docs/ as HTML.

import { readFileSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { Marked } from 'marked';

/**
 * @param {string} folder
 * @param {string} prefix the path that the folder has in the site
 * @returns {[string, Buffer][]}
 */
function filesIn(folder, prefix) {
  return readdirSync(folder).map((name) => [prefix + name, readFileSync(`${folder}/${name}`)]);
}

/**
 * Returns where a link in a Markdown file leads within the manual. The source code is not part of the site.
 * @param {string} file
 * @param {string} href
 * @returns {string | undefined}
 */
function addressInSite(file, href) {
  if (/^(https?:|#)/.test(href)) return href;
  const path = posix.join(posix.dirname(file), href);
  if (path.startsWith('www/course/')) return path.replace('www/', '../');
  if (path.startsWith('README.md')) return path.replace('README.md', 'index.html');
  return path.startsWith('docs/') ? path.slice('docs/'.length).replace('.md', '.html') : undefined;
}

/**
 * @param {string} file
 * @returns {string}
 */
function manualPage(file) {
  const seen = [];
  const marked = new Marked({
    walkTokens(token) {
      if (token.type === 'link' || token.type === 'image') token.href = addressInSite(file, token.href) ?? '';
    },
    renderer: {
      // These are the ids that GitHub gives headings, so that one link works in both places.
      heading({ depth, text, tokens }) {
        const id = text
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, '')
          .replaceAll(' ', '-');
        const repeats = seen.filter((earlier) => earlier === id).length;
        seen.push(id);
        return `<h${depth} id="${repeats ? `${id}-${repeats}` : id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      link({ href, tokens }) {
        return href === '' && this.parser.parseInline(tokens);
      },
    },
  });
  const text = readFileSync(file, 'utf8');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${/^# (.*)/.exec(text)[1]} · loopscope manual</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="../reading.css">
<nav aria-label="Site"><a href="../index.html">loopscope</a> <a href="../course/index.html">Course</a> <a href="index.html#manual">Manual</a></nav>
<main>
${marked.parse(text)}</main>
</html>
`;
}

/** @returns {Record<string, Buffer>} the files by their paths in the site */
export function staticFiles() {
  const pages = readdirSync('docs').filter((name) => name.endsWith('.md'));
  const manual = ['README.md', ...pages.map((name) => `docs/${name}`)].map((file) => [
    `manual/${addressInSite('.', file)}`,
    Buffer.from(manualPage(file)),
  ]);
  return Object.fromEntries([
    ...filesIn('www/public', ''),
    ...filesIn('www/course', 'course/'),
    ...filesIn('docs/images', 'manual/images/'),
    ...manual,
  ]);
}
