import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Label } from "../../../core/gate.ts";
import type { EvidenceView } from "../../views/evidence.ts";
import { LABEL_TONES } from "../format.ts";
import { Card, Choice, Empty, mentions, Pill, Search } from "../parts/basics.tsx";
import { Windowed } from "../parts/windowed.tsx";
import { here, link } from "../place.ts";
import { Criterion } from "./criterion.tsx";

const LABELS = Object.keys(LABEL_TONES) as Label[];

export function Criteria({ evidence }: { evidence: EvidenceView }): JSX.Element {
  const { criteria, labels } = evidence;
  const [label, setLabel] = useState<Label | "all">("all");
  const [wanted, setWanted] = useState("");
  const shown = LABELS.filter((each) => label === "all" || label === each).flatMap((each) =>
    criteria.filter((criterion) => criterion.label === each && mentions(wanted, criterion.id, criterion.text)),
  );
  const named = here().criterion;
  const chosen = criteria.find(({ id }) => id === named) ?? shown[0];
  const pane = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (named === undefined) return;
    pane.current?.scrollTo(0, 0);
    pane.current?.scrollIntoView({ block: "nearest" });
  }, [named]);

  const options = LABELS.map((each): [Label, number] => [each, labels[each]]);
  const tools = (
    <div class="tools">
      <Choice<Label | "all">
        label="Label"
        options={[["all", criteria.length], ...options]}
        value={label}
        onChange={setLabel}
      />
      <Search label="Find a criterion" onChange={setWanted} />
    </div>
  );
  return (
    <Card title="Criteria" tools={tools}>
      {chosen ? (
        <div class="split">
          <Windowed items={shown} rowHeight={56} keyOf={({ id }) => id}>
            {({ id, text, label }) => (
              <a
                class="row criterion"
                href={link({ criterion: id })}
                aria-current={id === chosen.id ? "true" : undefined}
              >
                <strong class="clipped">{id}</strong>
                <Pill tone={LABEL_TONES[label]}>{label}</Pill>
                <span class="clipped muted">{text}</span>
              </a>
            )}
          </Windowed>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no link to reach by keyboard. */}
          <section class="detail" ref={pane} aria-label={`Criterion ${chosen.id}`} tabIndex={0}>
            <Criterion key={chosen.id} criterion={chosen} evidence={evidence} />
          </section>
        </div>
      ) : (
        <Empty>{criteria.length === 0 ? "Criteria appear once the plan is approved." : "No criterion matches."}</Empty>
      )}
    </Card>
  );
}
