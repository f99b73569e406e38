import type { ProjectKind } from "../../core/work.ts";

const words = (spaced: string, unspaced: string) => new RegExp(`(?<![a-z])(?:${spaced})(?![a-z])|${unspaced}`, "giu");

/** What a spec calls the thing, in widely used languages. */
const NAMES: Record<ProjectKind, RegExp> = {
  web: words(
    "web[ -]?(?:app(?:lication)?|site|page|ui|interface|service|anwendung|seite)|single[ -]page app|rest(?:ful)? api|" +
      "(?:application|aplicación|aplicação|applicazione|sitio|site|sito|página) web|full[ -]?stack",
    "веб-?(?:приложени|сайт)|网站|网页|網站|網頁|web ?应用|(?:web|ウェブ) ?(?:アプリ|サイト)|웹 ?(?:앱|사이트|애플리케이션)",
  ),
  cli: words(
    "cli|command[ -]line|terminal (?:app|tool|program)|ligne de commande|l[ií]n[eh]a de comandos?|riga di comando",
    "kommandozeile|командной строк|命令行|命令列|コマンドライン|명령줄",
  ),
  library: words(
    // Not the kind with books, nor a word in a longer name.
    "(?<!(?:for an?|the|my|our|standard|public|school|media|photo|music) )library(?= *(?:$|[^a-z ]|(?:for|that|to|which|with|in|of|called|named) ))|" +
      "sdk|(?:npm|python|pypi|go) (?:package|module)|crate|" +
      "bibliothèque|bibliothek|biblioteca|librería|libreria",
    "библиотек|函数库|类库|工具库|ライブラリ|라이브러리",
  ),
};

/** Technical terms, most of which are the same in any language. */
const SIGNS: Record<ProjectKind, RegExp> = {
  web: words(
    "react|vue|svelte|angular|next\\.js|vite|tailwind|express|django|flask|fastapi|html|css|front-?end|back-?end|" +
      "browser|navigateur|navegador|localhost|responsive|dashboard|log ?in|sign ?up|buttons?|pages?|sidebar|modal|" +
      "clicks?|endpoints?|(?:get|post) /\\w*",
    "браузер|страниц|кнопк|浏览器|页面|按钮|登录|ブラウザ|画面|ボタン|ログイン|브라우저|페이지|버튼",
  ),
  cli: words("stdin|stdout|stderr|argv|exit (?:code|status)|subcommands?|--help|--version", "终端|ターミナル"),
  library: words("exports?|imports?|functions?|public api|returns|throws|raises", "函数|関数|функци"),
};

/** A spec says what it is near its top; later mentions are mostly of the tools that it uses. */
const OPENING_LENGTH = 600;
const READ_LENGTH = 200_000;

/** `isNamed` is true when the spec's opening calls the thing by that name, and does not just hint at it. */
export function kindAskedFor(specText: string): { kind?: ProjectKind; isNamed: boolean } {
  const text = specText.slice(0, READ_LENGTH);
  const distinct = (pattern: RegExp) => new Set(text.toLowerCase().match(pattern)).size;
  const positions = (["web", "cli", "library"] as const).map((kind) => ({
    kind,
    at: text.slice(0, OPENING_LENGTH).search(NAMES[kind]),
  }));
  const first = Math.min(...positions.map(({ at }) => (at < 0 ? Number.POSITIVE_INFINITY : at)));
  const [best] = positions
    .map(({ kind, at }) => ({
      kind,
      isNamed: at === first,
      score: (at === first ? 4 : 0) + 2 * distinct(NAMES[kind]) + distinct(SIGNS[kind]),
    }))
    .sort((a, b) => b.score - a.score);
  return best && best.score > 0 ? { kind: best.kind, isNamed: best.isNamed } : { isNamed: false };
}
