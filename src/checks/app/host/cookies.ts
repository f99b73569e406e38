import type { BrowserContext } from "playwright-core";

/** Lets requests keep a session with no browser. Once a page is open, its context holds the cookies for both. */
export class CookieJar {
  readonly #values = new Map<string, string>();
  #context?: BrowserContext;

  async moveTo(context: BrowserContext): Promise<void> {
    this.#context = context;
    const cookies = [...this.#values].map(([name, value]) => ({ name, value, domain: "localhost", path: "/" }));
    await context.addCookies(cookies);
  }

  async header(url: string): Promise<string> {
    const pairs = (await this.#context?.cookies(url))?.map(({ name, value }) => [name, value]) ?? [...this.#values];
    return pairs.map((pair) => pair.join("=")).join("; ");
  }

  async keep(headers: Headers): Promise<void> {
    for (const line of headers.getSetCookie()) {
      const [, name, value = ""] = /^\s*([^=;\s]+)\s*=([^;]*)/.exec(line) ?? [];
      if (!name) continue;
      const expires = Date.parse(/;\s*expires=([^;]+)/i.exec(line)?.[1] ?? "");
      if (/;\s*max-age=(0|-\d+)\s*(;|$)/i.test(line) || expires <= Date.now()) {
        this.#values.delete(name);
        await this.#context?.clearCookies({ name });
      } else {
        this.#values.set(name, value.trim());
        await this.#context?.addCookies([{ name, value: value.trim(), domain: "localhost", path: "/" }]);
      }
    }
  }
}
