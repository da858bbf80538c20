// Tests what the page does when the work budget runs out.

import { expect, test } from './harness';

const COLUMNS = Array.from({ length: 12 }, (_, k) => `[o${k}]`);
const HARD = `double T[2][M];
for (int i = 0; i < N; i++) {
${COLUMNS.map((column) => `  T[0]${column} = T[1]${column} = A[i];\n`).join('')}
  B[i] = ${COLUMNS.map((column) => `T[row[i]]${column}`).join(' + ')};
}
for (int j = 0; j < N; j++) C[j] = 0;`;

test('an unknown verdict leaves the others, and trying longer decides it', async ({ app }) => {
  test.slow();
  await app.open(HARD);
  const schedule = await app.show('schedule');
  await expect(schedule.locator('.badge')).toHaveText(['unknown', 'parallel']);
  await schedule.getByRole('button', { name: 'Try longer' }).click();
  await app.settled();
  await expect(schedule.locator('.badge')).toHaveText(['parallel once T is private', 'parallel']);
  await expect(schedule.getByRole('button', { name: 'Try longer' })).toHaveCount(0);
});
