import type { JSX } from "preact";
import type { RunCard } from "../../views/head.ts";
import { Meter } from "./basics.tsx";

export function Progress({ run: { tasks, done, total } }: { run: RunCard }): JSX.Element {
  return (
    <Meter
      total={total}
      parts={[
        ["good", done],
        ["queue", tasks.queued + tasks.submitted + tasks.excepted],
        ["busy", tasks.running],
        ["warn", tasks.parked],
        ["bad", tasks.failed],
      ]}
    />
  );
}
