// The entry of loopscope.js. A second load in the same page does nothing.

import { LoopScope } from './element';
import { upgradeFences } from './fences';

if (!customElements.get('loop-scope')) {
  customElements.define('loop-scope', LoopScope);
  upgradeFences();
}
