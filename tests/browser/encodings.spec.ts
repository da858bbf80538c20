// Every way in which a file enters the page must decode its bytes as the command line does.

import { type App, expect, test } from './harness';

// In Windows-1252 the dash is the byte 0x97, and the ellipsis is 0x85. Read as Latin-1, the first would be a syntax
// error, and the second a line break that ends the comment.
const PROGRAM = 'for (i = 7; i > 0; i—) // was… B[i] = 1;\n  A[i] = 0;\n';
const WITH_MARK = `\ufeff${PROGRAM}`;

const FILES: Record<string, Buffer> = {
  'UTF-8': Buffer.from(PROGRAM),
  'UTF-8 with a byte-order mark': Buffer.from(WITH_MARK),
  'little-endian UTF-16': Buffer.from(WITH_MARK, 'utf16le'),
  'big-endian UTF-16': Buffer.from(WITH_MARK, 'utf16le').swap16(),
  'Windows-1252': Buffer.from(PROGRAM.replace('—', '\x97').replace('…', '\x85'), 'latin1'),
};

async function expectProgram(app: App): Promise<void> {
  await expect(app.description()).toContainText('7 instances');
  expect((await app.document()).text).toBe(PROGRAM);
}

for (const [encoding, buffer] of Object.entries(FILES)) {
  test(`Open, a drop and the src attribute all read ${encoding}`, async ({ app, page }) => {
    const otherProgram = 'digraph { a -> b }';

    await app.open(otherProgram);
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), app.button('Open…').click()]);
    await chooser.setFiles({ name: 'loop.c', mimeType: 'text/plain', buffer });
    await expectProgram(app);

    await app.paste(otherProgram);
    await expect(app.description('cfg')).toContainText('2 blocks');
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], 'loop.c'));
        return transfer;
      },
      [...buffer],
    );
    await app.editor.dispatchEvent('drop', { dataTransfer });
    await expectProgram(app);

    app.hostFile('loop.c', buffer);
    await app.openHost('<loop-scope src="loop.c" views="domain" height="300"></loop-scope>');
    await expectProgram(app);
  });
}
