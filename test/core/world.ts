// A made-up world for the pure core to run in: agents, checks and people that succeed and fail by a seed.
export function random(seed) {
  let value = seed * 2654435761 + 1;
  const next = () => {
    value = (value + 0x6d2b79f5) | 0;
    let mixed = Math.imul(value ^ (value >>> 15), 1 | value);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { chance: (odds) => next() < odds, below, pick: (items) => items[below(items.length)] };
}

export class World {
  /** Child → parent. */
  parents = new Map();
  broken = new Set();
  checked = new Set(["base"]);
  byPerson = new Set();
  byEngine = new Set();
  /** By role: the commits whose changes it really read. */
  read = new Map();
  passedByQa = new Set();
  branch = "base";

  /** `trouble` scales the odds of everything that can go wrong. */
  constructor(rng, trouble) {
    this.rng = rng;
    this.fails = (odds) => rng.chance(odds * trouble);
  }

  commit(parent) {
    const id = `c${this.parents.size + 1}`;
    this.parents.set(id, parent);
    return id;
  }

  ancestry(commit) {
    const chain = [];
    for (let at = commit; at !== "base"; at = this.parents.get(at)) chain.push(at);
    return chain;
  }

  personCommits() {
    this.branch = this.commit(this.branch);
    this.byPerson.add(this.branch);
    if (this.rng.chance(0.3)) this.broken.add(this.branch);
  }

  moved(state) {
    if (this.branch === state.tip || !this.byPerson.has(this.branch)) return undefined;
    return { type: "branch.moved", change: this.change(this.branch, ["notes"]), rewritten: false };
  }

  change(commit, files) {
    return { commit, files, lines: files.length * 20, sensitive: this.fails(0.1) ? files : [], newDependencies: [] };
  }

  /** Called as the step starts, as a real step reads the state then. What it returns is called as it ends. */
  begin(step, state) {
    const results = this[step.kind.replace(/-(.)/, (_, letter) => letter.toUpperCase())](step, state);
    return typeof results === "function" ? results : () => results;
  }

  baseline() {
    return [
      { type: "baseline.taken", checks: [{ name: "test", kind: "unit", command: "t" }], summaries: [], stories: [] },
    ];
  }
  specify(_, state) {
    const criteria = [0, 1, 2].map((n) => ({ id: `R${state.criteria.size + n}`, text: "x" }));
    const questions = this.rng.chance(0.5) ? [{ question: "q", default: "d" }] : [];
    return [
      {
        type: "spec.written",
        spec: { size: this.rng.pick(["micro", "small", "medium", "large"]), criteria, questions },
      },
    ];
  }
  ask() {
    return [{ type: "questions.answered", answers: [this.rng.pick(["", "other"])] }];
  }
  reviewSpec() {
    return [{ type: "spec.reviewed", findings: this.findings() }];
  }
  design() {
    return [{ type: "design.written", advice: "a" }];
  }
  plan(_, state) {
    const tasks = state.intakes[0].criteria.map(({ id }) => ({
      id: `for-${id}`,
      detail: id,
      depends: [],
      covers: [id],
    }));
    if (this.rng.chance(0.3)) tasks[0].kind = "foundation";
    return [{ type: "plan.drafted", tasks }];
  }
  critique() {
    return [{ type: "plan.critiqued", findings: this.findings() }];
  }
  judge() {
    return [{ type: "plan.judged", ready: !this.fails(0.5), feedback: "f" }];
  }
  showPlan() {
    return [{ type: "plan.shown", hash: "h" }];
  }
  adopt() {
    return [{ type: "plan.approved" }];
  }
  develop({ task, base }) {
    if (this.fails(0.05)) return [{ type: "task.parked", task, question: "q" }];
    if (this.fails(0.05)) return [{ type: "task.returned", task, report: "r", fingerprint: "timeout" }];
    const files = [this.rng.pick(["shared", task, task])];
    return [
      {
        type: "task.submitted",
        task,
        submission: { base, work: "w", files, summary: "", testChanges: [], proofs: [] },
      },
    ];
  }
  merge({ onto, tasks }, state) {
    const merged = { type: "queue.merged", onto, entries: [], conflicts: [] };
    let head = onto;
    for (const task of tasks) {
      const { files } = state.tasks.get(task).submission;
      if (this.fails(0.15)) merged.conflicts.push({ task, paths: files });
      else if (task.startsWith("fix") && this.fails(0.3)) merged.entries.push({ task, ...this.change(head, []) });
      else {
        head = this.commit(head);
        if (this.fails(0.2)) this.broken.add(head);
        merged.entries.push({ task, ...this.change(head, files) });
      }
    }
    return [merged];
  }
  check({ commit, tasks }, state) {
    const fresh = this.ancestry(commit).slice(0, this.ancestry(commit).length - this.ancestry(state.tip).length);
    const isRed = (fresh.length > 0 ? fresh : state.green === state.tip ? [] : [commit]).some((id) =>
      this.broken.has(id),
    );
    if (isRed && tasks.length === 0) return [{ type: "tip.failed", commit, report: "r" }];
    if (isRed && tasks.length > 1) return [{ type: "batch.split", tasks }];
    if (isRed) return [{ type: "task.returned", task: tasks[0], report: "r", fingerprint: this.rng.pick(["a", "b"]) }];
    if (tasks.length > 0 && this.fails(0.05))
      return [{ type: "task.excepted", task: this.rng.pick(tasks), exceptions: [] }];
    return (now) =>
      this.move(now, commit, { type: "batch.landed", commit, tasks, summaries: [], evidence: {}, staleStories: [] });
  }
  accept({ task }) {
    return [
      this.fails(0.3)
        ? { type: "task.returned", task, report: "r", fingerprint: "no" }
        : { type: "exceptions.accepted", task },
    ];
  }
  review({ kind: _, findings: lookedAt, criteria: ids, ...range }) {
    const criteria = ids.map((id) => ({
      id,
      result: this.fails(0.15) ? this.rng.pick(["fail", "unverified"]) : "pass",
      evidence: "e",
    }));
    return () => {
      const [before, seen] = [new Set(this.ancestry(range.base)), this.read.get(range.role) ?? new Set()];
      for (const commit of this.ancestry(range.commit)) if (!before.has(commit)) seen.add(commit);
      this.read.set(range.role, seen);
      for (const { id, result } of criteria) if (result === "pass") this.passedByQa.add(id);
      return [{ type: "review.finished", ...range, criteria, lookedAt, findings: this.findings(), lessons: [] }];
    };
  }
  seal(_, { tip }) {
    if (this.fails(0.1)) return [{ type: "tip.failed", commit: tip, report: "r", stories: ["s"] }];
    const commit = this.rng.chance(0.5) ? tip : this.commit(tip);
    if (commit !== tip) this.byEngine.add(commit);
    return (now) => this.move(now, commit, { type: "run.sealed", tip, commit });
  }

  move(state, commit, result) {
    const moved = this.moved(state);
    if (moved) return [moved];
    this.checked.add(commit);
    this.branch = commit;
    return [result];
  }

  findings() {
    const severity = this.rng.pick(["critical", "high", "medium", "low"]);
    return this.fails(0.25)
      ? [{ severity, title: this.rng.pick(["a", "b", "c"]), detail: "d", file: this.rng.pick(["x", undefined]) }]
      : [];
  }
}
