// This is the fixture of every browser test. It fails a test on an uncaught error, a panic, a violation of the
// Content-Security-Policy, or a request to another server.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { onPath } from '../../tools/browsers.mjs';
import { serve } from '../../tools/static-server.mjs';

export { expect };
export const DIST = resolve('dist');
export type Transport = 'http' | 'file';
export type View = 'source' | 'domain' | 'schedule' | 'cfg' | 'dependences' | 'memory' | 'code' | 'cache';

const TITLES: Record<View, string> = {
  source: 'Source',
  domain: 'Iteration domain',
  schedule: 'Schedule',
  cfg: 'Control flow',
  dependences: 'Dependence graph',
  memory: 'Memory',
  code: 'Code',
  cache: 'Cache',
};

export interface Document {
  version: number;
  text: string;
  parameters: Record<string, number>;
  schedule: string;
  steps: string;
  view: Record<string, unknown>;
  selection: unknown;
}

/** Drives one `<loop-scope>` element as a user would. */
export class Scope {
  constructor(readonly element: Locator) {}

  get editor(): Locator {
    return this.element.getByRole('textbox', { name: 'Source text' });
  }

  panel(view: View): Locator {
    return this.element.locator(`[data-panel="${view}"]`);
  }

  /** Finds the text alternative of a view's picture. */
  description(view: View = 'domain'): Locator {
    return this.panel(view).locator('.picture-description');
  }

  button(name: string | RegExp): Locator {
    return this.element.getByRole('button', { name, exact: true });
  }

  /** Waits until the element has started and every question has been answered. */
  async settled(): Promise<void> {
    await this.element.locator('.panels').first().waitFor({ state: 'attached' });
    await this.element.evaluate(async (element) => {
      // Rendering an answer may raise a new question, so the element must be idle three times in a row.
      for (let idle = 0; idle < 3; idle = element.hasAttribute('busy') ? 0 : idle + 1) {
        await new Promise((next) => setTimeout(next, 20));
      }
    });
  }

  /** Brings the view's tab to the front, if it has one. */
  async show(view: View): Promise<Locator> {
    if (!(await this.panel(view).isVisible())) {
      await this.element.locator('.tabs').getByRole('button', { name: TITLES[view], exact: true }).click();
    }
    await this.settled();
    return this.panel(view);
  }

  /** Pastes over all of the text. */
  async paste(text: string): Promise<void> {
    await this.show('source');
    await this.editor.press('ControlOrMeta+a');
    await this.editor.evaluate((editor, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settled();
  }

  /** Drops files, given by name, on the editor. */
  async drop(files: Record<string, string>): Promise<void> {
    const dataTransfer = await this.element.page().evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.editor.dispatchEvent('drop', { dataTransfer });
    await this.settled();
  }

  /** Puts the cursor one letter into the first occurrence of `needle`. */
  async putCursorIn(needle: string): Promise<void> {
    const line = this.editor.locator('.cm-line', { hasText: needle }).first();
    const [x, y] = await line.evaluate((line, needle) => {
      const [nodes, range] = [document.createTreeWalker(line, NodeFilter.SHOW_TEXT), new Range()];
      let offset = line.textContent.indexOf(needle) + 1;
      while (nodes.nextNode() && offset > nodes.currentNode.textContent!.length) {
        offset -= nodes.currentNode.textContent!.length;
      }
      range.setStart(nodes.currentNode, offset);
      const { x, y, height } = range.getBoundingClientRect();
      return [x, y + height / 2] as const;
    }, needle);
    await this.element.page().mouse.click(x, y);
    await this.settled();
  }

  /** Gives an answer to the exercise in the way that it asks for, and has it marked. */
  async answer(text: string): Promise<void> {
    const choice = this.element.getByRole('radio', { name: text, exact: true });
    if ((await choice.count()) > 0) await choice.check();
    else await this.element.getByRole('textbox', { name: /^(Your answer|Rewritten text|Script)$/ }).fill(text);
    await this.button('Check').click();
    await this.settled();
  }

  async setParameter(name: string, value: number): Promise<void> {
    await this.element.locator('.parameters').getByRole('spinbutton', { name, exact: true }).fill(String(value));
    await this.settled();
  }

  async document(): Promise<Document> {
    return JSON.parse(
      await this.element.evaluate((element: HTMLElement & { state: string }) => element.state),
    ) as Document;
  }

  /** Clicks an entry of the Export menu, and returns the file that it saves. */
  async exported(entry: string | RegExp): Promise<Buffer> {
    await this.button('Export').click();
    return (await this.saved(entry)).content;
  }

  /** Clicks a button, and returns the file that it saves. */
  async saved(button: string | RegExp): Promise<{ name: string; content: Buffer }> {
    const [download] = await Promise.all([this.element.page().waitForEvent('download'), this.button(button).click()]);
    return { name: download.suggestedFilename(), content: readFileSync(await download.path()) };
  }
}

/** Drives the application's page, or a page of a host that embeds it. */
export class App extends Scope {
  constructor(
    readonly page: Page,
    /** The address of dist/. It is not the server's root, so that an absolute path in the page would fail. */
    readonly url: string,
    /** The folder of this test's own files, which is served at `../host/`. */
    readonly folder: string,
  ) {
    super(page.locator('loop-scope').first());
  }

  async open(text?: string, transport: Transport = 'http'): Promise<void> {
    await this.page.goto(transport === 'http' ? this.url : pathToFileURL(`${DIST}/index.html`).href);
    await this.settled();
    if (text !== undefined) await this.paste(text);
  }

  /** Writes a file into the host's site, and returns its address. */
  hostFile(name: string, content: string | Buffer): string {
    const path = resolve(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return new URL(`../host/${name}`, this.url).href;
  }

  /** Opens someone else's page, which loads our script and then has this HTML. */
  async openHost(html: string): Promise<void> {
    const head = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title><link rel="icon" href="data:,">`;
    await this.page.goto(this.hostFile('index.html', `${head}<script src="${this.url}loopscope.js"></script>${html}`));
  }
}

export const test = base.extend<{ app: App }>({
  app: async ({ page, context }, use, info) => {
    const folder = info.outputPath('host');
    const server = await serve({ '/site/app/': DIST, '/site/host/': folder });
    const faults: string[] = [];
    context.on('weberror', (error) => faults.push(String(error.error())));
    context.on('console', (message) => {
      if (/panicked|Content.Security.Policy/.test(message.text())) faults.push(message.text());
    });
    context.on('request', (request) => {
      const url = request.url();
      if (/^(http|ws)/.test(url) && new URL(url).hostname !== '127.0.0.1') faults.push(`a request for ${url}`);
    });
    await use(new App(page, `${server.origin}/site/app/`, folder));
    server.close();
    expect(faults).toEqual([]);
  },
});

/** Skips the running test if the program is not on the PATH. In CI the test runs anyway, and so it fails. */
export function skipIfMissing(program: string): void {
  test.skip(!onPath(program) && !process.env.CI, `${program} is not installed`);
}
