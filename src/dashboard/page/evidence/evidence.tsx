import type { JSX } from "preact";
import { count, short } from "../../../core/text.ts";
import type { Attention } from "../../../report/attention.ts";
import type { EvidenceView } from "../../views/evidence.ts";
import { useResource } from "../data.ts";
import { Card, Empty, Pending, Some } from "../parts/basics.tsx";
import { Drawer } from "../parts/dialog.tsx";
import { Windowed } from "../parts/windowed.tsx";
import { here, link } from "../place.ts";
import { changeLink } from "./change-link.ts";
import { Criteria } from "./criteria.tsx";
import { Diff } from "./diff.tsx";
import { Findings } from "./findings.tsx";

interface Props {
  evidence: EvidenceView;
}

export function EvidenceTab(): JSX.Element {
  const resource = useResource<EvidenceView>("evidence");
  return resource.data ? <Evidence evidence={resource.data} /> : <Pending of={resource} />;
}

export function Evidence({ evidence }: Props): JSX.Element {
  const { attention, summary, findings } = evidence;
  return (
    <>
      <div class="columns even">
        <Card title="Needs your eye">
          {attention.length === 0 &&
            (evidence.landings.length > 0 ? (
              <AllClear isWhole={evidence.status === "approved"} />
            ) : (
              <Empty>Nothing has landed yet.</Empty>
            ))}
          {attention.map((group) => (
            <Group key={group.kind} group={group} evidence={evidence} />
          ))}
        </Card>
        <Card title="Release summary">
          <dl class="pairs">
            {summary.map(([name, text]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{text}</dd>
              </div>
            ))}
          </dl>
        </Card>
      </div>
      <Criteria evidence={evidence} />
      <div class="columns even">
        <Card title="Findings">
          {findings.length > 0 ? (
            <Findings findings={findings} evidence={evidence} />
          ) : (
            <Empty>No reviewer has found anything.</Empty>
          )}
        </Card>
        <Changes evidence={evidence} />
      </div>
      <ChangeDrawer evidence={evidence} />
    </>
  );
}

function AllClear({ isWhole }: { isWhole: boolean }): JSX.Element {
  return (
    <div class="attention clear">
      <h3>{isWhole ? "Nothing stands out" : "The run is not approved. In what has landed so far:"}</h3>
      <ul>
        <li>No criterion rests on QA's word alone.</li>
        <li>No old test was changed or removed.</li>
        <li>No dependency was added.</li>
        <li>No sensitive path was touched.</li>
        <li>No task was skipped, and no exception was made.</li>
      </ul>
    </div>
  );
}

function Group({ group: { kind, title, items }, evidence }: Props & { group: Attention }): JSX.Element {
  return (
    <div class="attention">
      <h3>
        {title} <span class="pill warn">{items.length}</span>
      </h3>
      <Some items={items} first={4}>
        {(shown) => (
          <ul>
            {shown.map(({ subject, detail, task }, index) => {
              const href = kind === "attested" ? link({ criterion: subject }) : changeLink(evidence, task, subject);
              return (
                <li key={index}>
                  {href ? <a href={href}>{subject}</a> : <strong>{subject}</strong>}{" "}
                  <span class="muted">{detail ?? (task && `in ${task}`)}</span>
                </li>
              );
            })}
          </ul>
        )}
      </Some>
    </div>
  );
}

const AUTHORS = { task: "", person: "A person's commit", engine: "Marks and stories" };

function Changes({ evidence: { landings } }: Props): JSX.Element {
  return (
    <Card title="Changes">
      {landings.length === 0 ? (
        <Empty>Nothing has landed yet.</Empty>
      ) : (
        <Windowed items={[...landings.entries()]} rowHeight={36} keyOf={([index]) => `${index}`}>
          {([index, { by, task, commit, files, lines }]) => (
            <a class="row change" href={link({ change: `${index}` })}>
              <code class="muted">{short(commit)}</code>
              <strong class="clipped">{task ?? AUTHORS[by]}</strong>
              <span class="figure muted">{files > 0 && `${count(files, "file")}, ${count(lines, "line")}`}</span>
            </a>
          )}
        </Windowed>
      )}
    </Card>
  );
}

function ChangeDrawer({ evidence }: Props): JSX.Element | null {
  const { change, file } = here();
  const landing = evidence.landings[Number(change)];
  if (!landing) return null;
  const task = evidence.tasks.find(({ id }) => id === landing.task);
  return (
    <Drawer key={change} title={`${landing.task ?? AUTHORS[landing.by]} at ${short(landing.commit)}`}>
      {task && <p class="prose">{task.detail}</p>}
      {task?.summary && <p class="prose muted">Its developer says: {task.summary}</p>}
      <div>
        <Diff landing={Number(change)} first={file} />
      </div>
    </Drawer>
  );
}
