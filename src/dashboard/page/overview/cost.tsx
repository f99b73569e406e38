import type { JSX } from "preact";
import { dollars } from "../../../core/text.ts";
import { duration } from "../../../report/time.ts";
import { describeSpend } from "../../../report/usage-text.ts";
import type { Overview } from "../../views/overview.ts";
import type { Head } from "../head.ts";
import { Card, Empty, Meter } from "../parts/basics.tsx";

export function Cost({ head, overview: { spending, byRole } }: { head: Head; overview: Overview }): JSX.Element {
  const { budgetUsd, spend } = head;
  const { usd: costUsd, unpricedTokens } = spend;
  if (costUsd === 0)
    return (
      <Card title="Cost">
        <Empty>
          {unpricedTokens > 0 ? `${describeSpend(spend)}: the model has no known price.` : "Nothing has been spent."}
        </Empty>
      </Card>
    );
  // The cap is drawn once it is near enough not to flatten the line.
  const showsCap = costUsd > budgetUsd / 2;
  const top = Math.max(costUsd, showsCap ? budgetUsd : 0);
  const end = Math.max(head.clock, spending.at(-1)?.[0] ?? 0, 1);
  const y = (usd: number): number => 100 - (98 * usd) / top;
  const line = `M0 100${spending.map(([at, usd]) => `H${(100 * at) / end}V${y(usd)}`).join("")}H100`;
  return (
    <Card title="Cost">
      <div class="cost">
        <figure>
          <span class="muted">{showsCap && top === budgetUsd ? `Cap ${dollars(top)}` : dollars(top)}</span>
          <svg
            viewBox="0 0 100 100"
            preserveAspectRatio="none"
            role="img"
            aria-label={`${dollars(costUsd)} spent in ${duration(end)}`}
          >
            <path class="rule" d="M0 2H100M0 51H100M0 100H100" />
            {showsCap && <path class="cap" d={`M0 ${y(budgetUsd)}H100`} />}
            <path class="area" d={`${line}V100Z`} />
            <path class="line" d={line} />
          </svg>
          <figcaption class="muted">
            <span>0s</span>
            <span>{duration(end)}</span>
          </figcaption>
        </figure>
        <ul aria-label="Cost by role">
          {byRole.map(([role, usd]) => (
            <li key={role}>
              <span class="clipped">{role}</span>
              <Meter total={byRole[0]?.[1] ?? usd} parts={[["busy", usd]]} />
              <span class="figure">{usd === 0 && unpricedTokens > 0 ? "unpriced" : dollars(usd)}</span>
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}
