// Words on their way into a shell's command.

/** Each stays one word, whatever it holds. A plain one is left bare, since people read these commands too. */
export function quote(...words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** `folder` is relative to where the command starts. */
export function inFolder(folder: string | undefined, command: string): string {
  return !folder || folder === "." ? command : `cd ${quote(folder)} && ${command}`;
}
