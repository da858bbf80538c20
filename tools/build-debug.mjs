// `./dev build --debug`: writes the quickly compiled page to dist/, with the same files as a release has.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { compileEngine, pageHtml } from './quick-build.mjs';
import { writeSite } from './site.mjs';

const engine = await compileEngine().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
writeFileSync('dist/index.html', pageHtml());
await writeSite('dist', engine);
