import type { JSX } from "preact";
import type { FindingRecord } from "../../../report/evidence.ts";
import type { EvidenceView } from "../../views/evidence.ts";
import { FINDING_WORDS, SEVERITY_TONES } from "../format.ts";
import { Pill, Some } from "../parts/basics.tsx";
import { changeLink } from "./change-link.ts";

const ORDER = Object.keys(FINDING_WORDS);

/** Those that are still open come first. */
export function Findings({ findings, evidence }: { findings: FindingRecord[]; evidence: EvidenceView }): JSX.Element {
  return (
    <Some items={findings.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))} first={5}>
      {(shown) =>
        shown.map(({ id, role, severity, status, title, detail, file, line, fixTask }) => {
          const fix = changeLink(evidence, fixTask, file);
          return (
            <div key={id} class="finding">
              <p>
                <Pill tone={SEVERITY_TONES[severity]}>{severity}</Pill> <strong>{title}</strong>
              </p>
              <p class="prose">{detail}</p>
              <p class="facts">
                <span class={`state ${status === "closed" ? "good" : status === "noted" ? "idle" : "bad"}`}>
                  {FINDING_WORDS[status]}
                </span>
                <span>
                  {id}, by {role}
                </span>
                {file && <code>{line ? `${file}:${line}` : file}</code>}
                {fix && <a href={fix}>See the fix</a>}
              </p>
            </div>
          );
        })
      }
    </Some>
  );
}
