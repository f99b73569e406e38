import type { JSX } from "preact";
import { short } from "../../../core/text.ts";
import type { EvidenceView } from "../../views/evidence.ts";
import { useResource } from "../data.ts";
import { standingOf } from "../format.ts";
import { Pill } from "../parts/basics.tsx";
import { Reasons } from "../steer/needs.tsx";
import { Evidence } from "./evidence.tsx";

/** The page of `slipway report --html`. */
export function Report(): JSX.Element {
  const evidence = useResource<EvidenceView>("evidence").data as EvidenceView;
  const { title, status, ended, branch, base, tip, reasons, updatedAt } = evidence;
  const [tone, word] = standingOf({ status });
  return (
    <>
      <div class="title">
        <div>
          <h1>{title}</h1>
          <p class="facts">
            <Pill tone={tone}>{word}</Pill>
            {ended && <Pill tone="idle">{ended}</Pill>}
            <code>{branch}</code>
            <code>{`${short(base)}..${short(tip)}`}</code>
            <span>{new Date(updatedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}</span>
          </p>
        </div>
      </div>
      {reasons.length > 0 && <Reasons tone={tone} title="Why it is not approved" reasons={reasons} />}
      <Evidence evidence={evidence} />
    </>
  );
}
