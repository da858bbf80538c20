// Drives WebKitGTK through its WebDriver, since Playwright can drive only its own build of WebKit.

import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { expect } from '@playwright/test';
import { listen } from '../../tools/static-server.mjs';

export const CONTROL = '\uE009';

export class WebKit {
  private constructor(
    private readonly session: string,
    private readonly stop: () => void,
  ) {}

  static async launch(): Promise<WebKit> {
    const { origin, close } = await listen(createServer(), 0);
    close();
    // The browser needs a display. The processes get a group of their own, so that all can be ended at once.
    const driver = spawn(
      'xvfb-run',
      ['-a', '-s', '-screen 0 1600x1000x24', 'WebKitWebDriver', `--port=${new URL(origin).port}`],
      {
        detached: true,
        stdio: 'ignore',
      },
    );
    const stop = () => void process.kill(-driver.pid!);
    try {
      await expect(() => request('GET', `${origin}/status`)).toPass({ timeout: 30_000 });
      const { sessionId } = await request<{ sessionId: string }>('POST', `${origin}/session`, { capabilities: {} });
      return new WebKit(`${origin}/session/${sessionId}`, stop);
    } catch (error) {
      stop();
      throw error;
    }
  }

  async close(): Promise<void> {
    await request('DELETE', this.session).finally(this.stop);
  }

  async goto(url: string): Promise<void> {
    await this.post('window/rect', { width: 1440, height: 900 });
    await this.post('url', { url });
  }

  async switchToOtherWindow(): Promise<void> {
    const current = await request<string>('GET', `${this.session}/window`);
    const other = async () =>
      (await request<string[]>('GET', `${this.session}/window/handles`)).find((it) => it !== current);
    await expect.poll(other).toBeDefined();
    await this.post('window', { handle: await other() });
  }

  /** Runs a function on the first element of the figure that matches. Returns `null` if there is none. */
  evaluate<T>(selector: string, work: (element: HTMLCanvasElement & HTMLTextAreaElement) => T): Promise<T | null> {
    const script = `const element = document.querySelector('loop-scope')?.shadowRoot?.querySelector(arguments[0]);
      return element ? (${work.toString()})(element) : null;`;
    return this.post('execute/sync', { script, args: [selector] });
  }

  async expectText(selector: string, text: string): Promise<void> {
    await expect
      .poll(async () => (await this.evaluate(selector, (it) => it.textContent)) ?? '', { timeout: 60_000 })
      .toContain(text);
  }

  async click(selector: string): Promise<void> {
    const centre = () =>
      this.evaluate(selector, (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
      });
    await expect.poll(centre).not.toBeNull();
    const actions = [
      { type: 'pointerMove', ...(await centre()) },
      { type: 'pointerDown', button: 0 },
      { type: 'pointerUp', button: 0 },
    ];
    await this.post('actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  }

  /** Presses the keys in turn, and releases them in reverse. */
  async press(...keys: string[]): Promise<void> {
    const downs = keys.map((value) => ({ type: 'keyDown', value }));
    const ups = keys.toReversed().map((value) => ({ type: 'keyUp', value }));
    await this.post('actions', { actions: [{ type: 'key', id: 'keyboard', actions: [...downs, ...ups] }] });
  }

  private post<T>(command: string, body: object): Promise<T> {
    return request('POST', `${this.session}/${command}`, body);
  }
}

async function request<T>(method: string, url: string, body?: object): Promise<T> {
  const response = await fetch(url, { method, body: body && JSON.stringify(body) });
  const { value } = (await response.json()) as { value: T };
  if (!response.ok) throw new Error(`${url}: ${JSON.stringify(value)}`);
  return value;
}
