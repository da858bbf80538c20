// Trunk runs this after it has compiled the Rust. It replaces wasm-bindgen's files with the finished site.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { BINDGEN_FILES, packEngine } from './bundle.mjs';
import { writeSite } from './site.mjs';

const folder = process.env.TRUNK_STAGING_DIR;
const engine = await packEngine(folder, { isRelease: process.env.TRUNK_PROFILE === 'release' });
for (const name of Object.values(BINDGEN_FILES)) rmSync(join(folder, name));
await writeSite(folder, engine);
