// Checks every view with axe-core, and tests the keyboard and touch gestures.

import axe from 'axe-core';
import { canvas, scene } from './drawn';
import { expect, test, type App } from './harness';
import { figure, GRAPH, TRIANGLE } from './samples';

async function expectNoSeriousViolation(app: App, where: string): Promise<void> {
  await app.settled();
  await app.page.evaluate(axe.source);
  const { violations } = await app.page.evaluate<axe.AxeResults>('axe.run()');
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  const problems = serious.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.any[0]?.message}`),
  );
  expect.soft(problems, where).toEqual([]);
}

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds no serious violation in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await app.open(TRIANGLE);
    await canvas(app, 'domain').press('ArrowRight');
    for (const view of ['cfg', 'dependences', 'memory', 'code', 'cache'] as const) {
      await app.show(view);
      await expectNoSeriousViolation(app, view);
    }
    for (const menu of await app.element.locator('.menu > button:visible').all()) {
      await menu.click();
      await expectNoSeriousViolation(app, `the menu ${await menu.ariaSnapshot()}`);
      await page.keyboard.press('Escape');
    }
    await app.paste(GRAPH);
    await expectNoSeriousViolation(app, 'a graph');
    await app.openHost(figure(`theme="${colorScheme}"`));
    await expectNoSeriousViolation(app, 'an embedded figure');
  });
}

test('the keyboard reaches the menus, passes through the editor and moves a parameter', async ({ app, page }) => {
  await app.open(GRAPH);
  await app.button('Examples').press('Enter');
  await expect(app.button(/^Rectangle/)).toBeVisible();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(app.button('Examples')).toBeFocused();

  const slider = app.element.getByRole('slider', { name: 'N', exact: true });
  const before = Number(await slider.inputValue());
  const hasFocus = () => slider.evaluate((input) => input.matches(':focus'));
  for (let presses = 0; presses < 20 && !(await hasFocus()); presses++) await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  expect((await app.document()).parameters).toEqual({ N: before + 1 });
});

test.describe(() => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 800 } });

  test('two fingers zoom, and one pans', async ({ app, page }) => {
    await app.open(TRIANGLE);
    await app.show('domain');
    const picture = canvas(app, 'domain');
    const box = (await picture.boundingBox())!;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const session = await page.context().newCDPSession(page);
    const gesture = async (fingers: (time: number) => number[]) => {
      for (let time = 0; time <= 5; time++) {
        const touchPoints = fingers(time).map((offset, id) => ({ x: x + offset, y, id }));
        await session.send('Input.dispatchTouchEvent', { type: time ? 'touchMove' : 'touchStart', touchPoints });
      }
      await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
      await app.settled();
    };
    /** Returns the position of the tick labelled 3 on the horizontal axis, and its distance to the next tick. */
    const ticks = async () => {
      const labels = (await scene(picture)).shapes as unknown as { text?: string; at: [number, number] }[];
      const lowest = (text: string) =>
        labels.filter((label) => label.text === text).sort((a, b) => b.at[1] - a.at[1])[0]!;
      return { place: lowest('3').at[0], spacing: lowest('4').at[0] - lowest('3').at[0] };
    };

    const fitted = await ticks();
    await gesture((time) => [-40 - 4 * time, 40 + 4 * time]);
    const zoomed = await ticks();
    expect(zoomed.spacing / fitted.spacing).toBeCloseTo(1.5, 0);
    expect(zoomed.spacing).toBeGreaterThan(1.2 * fitted.spacing);
    await gesture((time) => [10 * time]);
    expect((await ticks()).place).toBeGreaterThan(zoomed.place + 25);
  });
});
