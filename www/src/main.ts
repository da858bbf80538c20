// The entry of loopscope.js. A second load in the same page does nothing. Node and workers get only the API.

import { analyse, mount, renderSvg } from './api';
import { LoopScope } from './element';
import { upgradeFences } from './fences';

// An element of the host with the id `loopscope` also looks like a global, but not like an own one.
if (!Object.hasOwn(globalThis, 'loopscope')) Object.assign(globalThis, { loopscope: { analyse, mount, renderSvg } });

if (typeof customElements !== 'undefined' && !customElements.get('loop-scope')) {
  customElements.define('loop-scope', LoopScope);
  upgradeFences();
}
