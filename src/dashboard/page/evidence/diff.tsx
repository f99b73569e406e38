import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Patch } from "../../views/patches.ts";
import { useResource } from "../data.ts";
import { Empty, Pending, Some } from "../parts/basics.tsx";
import { type PatchFile, parsePatch } from "./patch.ts";

const FILES_OPEN = 6;
const SIGNS = { added: "+", removed: "−", same: "", note: "" };

/** What one landing changed. The file named `first` leads. */
export function Diff({ landing, first }: { landing: number; first?: string }): JSX.Element {
  const resource = useResource<Patch>(`patch/${landing}`);
  const text = resource.data?.text;
  const files = useMemo(
    () => parsePatch(text ?? "").sort((a, b) => Number(b.path === first) - Number(a.path === first)),
    [text, first],
  );
  if (!resource.data) return <Pending of={resource} />;
  if (files.length === 0) return <Empty>{resource.data.problem ?? "It changed no file."}</Empty>;
  return (
    <Some items={files} first={40}>
      {(shown) => shown.map((file, index) => <File key={file.path} file={file} opensAtFirst={index < FILES_OPEN} />)}
    </Some>
  );
}

function File({ file, opensAtFirst }: { file: PatchFile; opensAtFirst: boolean }): JSX.Element {
  const [open, setOpen] = useState(opensAtFirst);
  return (
    <details class="diff" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code class="clipped">{file.path}</code>
        {file.added > 0 && <span class="tinted good">+{file.added}</span>}
        {file.removed > 0 && <span class="tinted bad">−{file.removed}</span>}
      </summary>
      {open && (
        <Some items={file.lines()} first={200}>
          {(lines) =>
            lines.map(({ kind, before, after, tokens }, row) => (
              <div key={row} class={kind}>
                <i>{before}</i>
                <i>{after}</i>
                <b>{SIGNS[kind]}</b>
                <code>
                  {tokens.map(({ text, look }, index) =>
                    look ? (
                      <span key={index} class={look}>
                        {text}
                      </span>
                    ) : (
                      text
                    ),
                  )}
                </code>
              </div>
            ))
          }
        </Some>
      )}
    </details>
  );
}
