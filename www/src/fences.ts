// Turns the code blocks of Markdown's ```loopscope fences into elements, including those that the host adds later.

import { DOCUMENT_ATTRIBUTES, SETTING_ATTRIBUTES } from './attributes';

const FENCE = '.language-loopscope';
const ATTRIBUTES = [...DOCUMENT_ATTRIBUTES, ...SETTING_ATTRIBUTES];

function upgrade(root: Element): void {
  for (const fence of root.matches(FENCE) ? [root] : root.querySelectorAll(FENCE)) {
    if (!fence.isConnected || fence.closest('loop-scope')) continue;
    const block = fence.closest('pre') ?? fence;
    const element = document.createElement('loop-scope');
    for (const [name, value = ''] of Object.entries({
      ...(block as HTMLElement).dataset,
      ...(fence as HTMLElement).dataset,
    })) {
      if (ATTRIBUTES.includes(name)) element.setAttribute(name, value);
    }
    block.replaceWith(element);
    element.append(block);
  }
}

export function upgradeFences(): void {
  const start = () => {
    upgrade(document.documentElement);
    new MutationObserver((changes) => {
      for (const node of changes.flatMap((change) => [...change.addedNodes]))
        if (node instanceof Element) upgrade(node);
    }).observe(document.documentElement, { childList: true, subtree: true });
  };
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', start);
  else start();
}
