// Prints the size of what a visitor downloads from dist/, and fails if it exceeds the limit. Run it on a release build.

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

const LIMIT_KB = 2500;

const gzippedBytes = (name) => gzipSync(readFileSync(`dist/${name}`), { level: 9 }).length;
const kilobytes = Math.ceil((gzippedBytes('index.html') + gzippedBytes('loopscope.js')) / 1000);
console.log(`The page is ${kilobytes} kB gzipped, and the limit is ${LIMIT_KB} kB.`);
if (kilobytes > LIMIT_KB) process.exitCode = 1;
