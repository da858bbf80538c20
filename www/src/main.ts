// This is the entry point of loopscope.js. A second load in the same page does nothing. Node and workers get only the
// API.

import { analyse, mount, renderSvg } from './api';
import { LoopScope } from './element';
import { upgradeFences } from './fences';

// A host element with the id `loopscope` also appears as a global, but an inherited one, so only own properties count.
if (!Object.hasOwn(globalThis, 'loopscope')) Object.assign(globalThis, { loopscope: { analyse, mount, renderSvg } });

if (typeof customElements !== 'undefined' && !customElements.get('loop-scope')) {
  customElements.define('loop-scope', LoopScope);
  upgradeFences();
}
