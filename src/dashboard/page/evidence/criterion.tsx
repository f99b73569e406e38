import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Label } from "../../../core/gate.ts";
import { count, short } from "../../../core/text.ts";
import type { CriterionEvidence } from "../../../report/evidence.ts";
import type { EvidenceView } from "../../views/evidence.ts";
import { screenshotUrl } from "../data.ts";
import { LABEL_TONES } from "../format.ts";
import { Part, Pill, Some } from "../parts/basics.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Diff } from "./diff.tsx";
import { Findings } from "./findings.tsx";

const MEANINGS: Record<Label, string> = {
  proved: "The engine ran its proof, and it passed.",
  attested: "QA says that it passes. The engine ran nothing for it.",
  imported: "It was ticked before the run.",
  failed: "QA found that it does not hold.",
  unverified: "QA has not passed it.",
};

export function Criterion({
  criterion,
  evidence,
}: {
  criterion: CriterionEvidence;
  evidence: EvidenceView;
}): JSX.Element {
  const { text, label, proof, steps, notes, screenshots, tasks } = criterion;
  const story = evidence.stories.find(([id]) => id === proof?.what)?.[1];
  const findings = evidence.findings.filter(({ id }) => criterion.findings.includes(id));
  const landings = [...evidence.landings.entries()].filter(
    ([, { task }]) => task !== undefined && tasks.includes(task),
  );
  return (
    <>
      <div>
        <p class="statement prose">{text}</p>
        <p class="facts">
          <Pill tone={LABEL_TONES[label]}>{label}</Pill>
          <span>{MEANINGS[label]}</span>
        </p>
      </div>
      {proof && (
        <Part title={`Its ${proof.by}, run at ${short(proof.commit)}`}>
          {story ? (
            <ol class="story" aria-label={proof.what}>
              {story.map(({ action, target, value }, index) => (
                <li key={index}>
                  <b>{action}</b> {target} <span class="muted">{value}</span>
                </li>
              ))}
            </ol>
          ) : (
            <pre>{proof.what}</pre>
          )}
        </Part>
      )}
      {!story && steps.length > 0 && (
        <Part title="How to test it">
          <p class="prose">{steps.map((step, index) => `${index + 1}. ${step}`).join("\n")}</p>
        </Part>
      )}
      {screenshots.length > 0 && <Screenshots names={screenshots} />}
      {(criterion.evidence || notes.length > 0) && (
        <Part title="QA says">
          <p class="prose">{criterion.evidence}</p>
          {notes.length > 0 && <pre>{notes.join("\n")}</pre>}
        </Part>
      )}
      {findings.length > 0 && (
        <Part title="Findings">
          <Findings findings={findings} evidence={evidence} />
        </Part>
      )}
      <Some items={landings} first={3}>
        {(shown) =>
          shown.map(([index, { task }]) => (
            <Part key={index} title={`What ${task} changed`}>
              <Diff landing={index} />
            </Part>
          ))
        }
      </Some>
    </>
  );
}

function Screenshots({ names }: { names: string[] }): JSX.Element {
  const [large, setLarge] = useState<string>();
  const kept = names.filter(screenshotUrl);
  const caption = (name: string): string =>
    `After step ${Number(/(\d+)\.png$/.exec(name)?.[1] ?? names.indexOf(name) + 1)}`;
  return (
    <Part title="Screenshots">
      <div class="shots">
        {kept.map((name) => (
          <button key={name} type="button" onClick={() => setLarge(name)}>
            <img src={screenshotUrl(name)} alt="" loading="lazy" />
            {caption(name)}
          </button>
        ))}
      </div>
      {kept.length < names.length && (
        <p class="muted">Not in this file: {count(names.length - kept.length, "screenshot")}.</p>
      )}
      {large && (
        <Dialog title={caption(large)} kind="picture" onClose={() => setLarge(undefined)}>
          <img src={screenshotUrl(large)} alt={`The app ${caption(large).toLowerCase()}`} />
        </Dialog>
      )}
    </Part>
  );
}
