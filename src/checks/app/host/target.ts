import type { Locator, Page } from "playwright-core";

type Role = Parameters<Page["getByRole"]>[0];
type Scope = Page | Locator;

/** What the element is wanted for, which decides what plain words most likely name. */
export type Purpose = "click" | "field" | "any";

const ROLES = new Set(
  `alert alertdialog article banner button cell checkbox columnheader combobox complementary contentinfo dialog form grid
  gridcell group heading img link list listbox listitem main menu menuitem navigation option paragraph progressbar radio
  radiogroup region row rowheader search searchbox slider spinbutton status switch tab table tablist tabpanel textbox
  toolbar tooltip tree treeitem`.split(/\s+/),
);
const TAGS =
  "a|article|aside|body|button|canvas|code|dialog|div|footer|form|h[1-6]|header|html|img|input|label|li|main|nav|ol|" +
  "option|p|pre|section|select|span|strong|svg|table|tbody|td|textarea|th|thead|tr|ul|video";
const CSS_WORD = new RegExp(`^([>+~*]$|[#.][a-zA-Z_-]|\\[\\]|:[a-z]|(${TAGS})($|[#.:][a-zA-Z_-]|[[,>]))`);
const CLICKED: Role[] = ["button", "link", "tab", "menuitem", "option", "checkbox", "radio", "switch"];
/** Fields whose name is not their text. Any other role may also be picked by the text in it. */
const FIELDS = new Set(["textbox", "searchbox", "combobox", "spinbutton", "slider", "checkbox", "radio", "switch"]);

/** The visible elements that a target names right now, if any. docs/stories.md defines the forms. */
export async function find(page: Page, target: string, purpose: Purpose): Promise<Locator | undefined> {
  const parts = target.match(/(?:"(?:\\.|[^"\\])*"|(?! >> )[\s\S])+/g) ?? [];
  let found: Locator | undefined;
  for (const [index, written] of parts.entries()) {
    const part = written.replace(/^>> /, "").trim();
    const scope: Scope = found ?? page;
    found = undefined;
    for (const reading of readings(scope, part, index === parts.length - 1 ? purpose : "any")) {
      const visible = reading.filter({ visible: true });
      if ((await visible.count()) === 0) continue;
      found = visible;
      break;
    }
    if (!found) return undefined;
  }
  return found;
}

/** The ways to read one part of a target, the most exact first. */
function readings(scope: Scope, part: string, purpose: Purpose): Locator[] {
  const exactFirst = (read: (exact: boolean) => Locator[]) => [...read(true), ...read(false)];

  const [, prefix, rest = ""] = /^(css|text|label|placeholder|testid|role)=(.+)$/s.exec(part) ?? [];
  if (prefix === "css" || prefix === "role") return [scope.locator(part)];
  if (prefix === "testid") return [scope.getByTestId(unquote(rest))];
  if (prefix) {
    const method = prefix === "text" ? "getByText" : prefix === "label" ? "getByLabel" : "getByPlaceholder";
    return exactFirst((exact) => [scope[method](unquote(rest), { exact })]);
  }

  // Attributes such as [level=1] come along when a line is copied from a snapshot.
  const [, role = "", quoted] = /^(\w+)(?::? +(".*"|'.*')(?: \[[^\]]*\])*:?)?$/s.exec(part) ?? [];
  if (ROLES.has(role) && quoted) {
    const name = unquote(quoted);
    const named = exactFirst((exact) => [scope.getByRole(role as Role, { name, exact })]);
    return FIELDS.has(role) ? named : [...named, scope.getByRole(role as Role).filter({ hasText: name })];
  }

  const name = unquote(part);
  const byWords = (exact: boolean): Locator[] => {
    const fields = [scope.getByLabel(name, { exact }), scope.getByPlaceholder(name, { exact })];
    if (purpose === "field") return [...fields, scope.locator(`[name=${JSON.stringify(name)}]`)];
    const text = scope.getByText(name, { exact });
    if (purpose === "any") return [text, ...fields];
    const controls = CLICKED.map((kind) => scope.getByRole(kind, { name, exact }));
    return [controls.reduce((all, one) => all.or(one)), ...fields, text];
  };
  const structural = [
    ...(ROLES.has(part) ? [scope.getByRole(part as Role)] : []),
    ...(looksLikeCss(part) ? [scope.locator(`css=${part}`)] : []),
  ];
  return structural.length > 0 ? [...structural, ...byWords(true)] : exactFirst(byWords);
}

function looksLikeCss(part: string): boolean {
  const bare = part.replace(/\([^()]*\)/g, "()").replace(/\[[^[\]]*\]/g, "[]");
  return bare.split(/\s+/).every((word) => CSS_WORD.test(word));
}

const unquote = (text: string) => /^(["'])(.*)\1$/s.exec(text)?.[2]?.replace(/\\(["'\\])/g, "$1") ?? text;
