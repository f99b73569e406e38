// The lines that are drawn again and again at the foot of standard error.
//
// The cursor rests on an empty line above them. So "erase from here down" removes them however a resize has
// rewrapped them, a stray Enter leaves only an empty line, and a kill leaves no terminal mode to restore.
const ERASE = "\r\x1b[J";
const [BEGIN_FRAME, END_FRAME] = ["\x1b[?2026h\x1b[?7l", "\x1b[?7h\x1b[?2026l"];

let drawn = "";
let isAside = false;

/** Each line must fit the window's width, and all of them, with two to spare, its height. */
export function drawFoot(lines: string[]): void {
  const rows = lines.map((line) => `\n\x1b[2K${line}\r`).join("");
  const frame = lines.length > 0 ? `${BEGIN_FRAME}\r\x1b[K${rows}\n\x1b[J\x1b[${lines.length + 1}A${END_FRAME}` : "";
  if (frame !== drawn) process.stderr.write(frame || ERASE);
  drawn = frame;
}

/** For a writer that moves the cursor in several writes, as a prompt does. The foot is back once it has done. */
export function writeAside(text: string): void {
  if (drawn && !isAside) {
    isAside = true;
    process.stderr.write(ERASE);
    process.nextTick(() => {
      isAside = false;
      process.stderr.write(drawn);
    });
  }
  process.stderr.write(text);
}

export function writeAbove(stream: NodeJS.WriteStream, text: string): void {
  if (drawn) process.stderr.write(ERASE);
  stream.write(text);
  if (drawn) process.stderr.write(drawn);
}
