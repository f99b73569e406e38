/** Aborts when any of those that are given does. */
export function anySignal(...signals: Array<AbortSignal | undefined>): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}

/** Not `AbortSignal.timeout`: when only `AbortSignal.any` holds that, Node 20 collects it before it fires. */
export function abortAfter(ms: number, signal?: AbortSignal): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(new Error(`no answer in ${ms / 1000} s`)), ms).unref();
  return anySignal(late.signal, signal);
}
