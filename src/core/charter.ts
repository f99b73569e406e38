// What a run is: where its work comes from, and the terms on which it began.
import type { Story } from "./evidence.ts";
import type { Role } from "./role.ts";
import type { TrackerSource } from "./tracker.ts";
import type { ProjectKind, Size } from "./work.ts";

export interface Source {
  /** What the run is known by: the request's text, or the file's path. */
  key: string;
  title: string;
  /** Hashes of the files that have been taken in. */
  taken: string[];
  tracker?: TrackerSource;
  /** The file that receives progress marks: relative to the root when it is inside it. */
  backlog?: {
    path: string;
    /** `branch`: marked on the run branch. `checkout`: untracked, so marked at `close`. */
    lives: "branch" | "checkout";
    /** A `feature_list.json` that grows with the run's criteria. */
    generated?: boolean;
    /** Ids that this run may have written there, and that its spec no longer has. */
    dropped?: string[];
  };
}

/** Fixed when the run starts. */
export interface Charter {
  run: string;
  source: Source;
  base: string;
  /** The person's branch, which `close` moves. Absent on a detached HEAD. */
  target?: string;
  /** The repository held no code. */
  fresh: boolean;
  projectKind: ProjectKind;
  roles: Record<string, Role>;
  guidance: string;
  /** Set by the person, so never raised. */
  size?: Size;
  full?: boolean;
  /** Set for a run that builds nothing, and only verifies the project as it stands. */
  verifies?: Verification;
  /** It holds nothing but errands, so it has no baseline or branch, and ends by itself. */
  errandsOnly?: boolean;
  /** Its plans go through planner, critic and judge, whatever their size. */
  judged?: boolean;
}

export interface Verification {
  /** No model is called, and only what passed before can fail it. */
  regression: boolean;
  /** By criterion: the kept story, the test, or the steps of a story not yet merged, that proved it before. */
  known: Array<{ criterion: string; stories: string[]; test?: string; steps?: Story["steps"] }>;
}
