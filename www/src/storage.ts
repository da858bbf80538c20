// The browser's storage, which is forbidden in a sandboxed frame and may be full anywhere.

/** Returns `undefined` if `use` throws. */
export function tryStorage<T>(
  use: (storage: Storage) => T,
  kind: 'localStorage' | 'sessionStorage' = 'localStorage',
): T | undefined {
  try {
    return use(window[kind]);
  } catch {
    return undefined;
  }
}
