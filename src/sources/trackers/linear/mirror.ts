import type { LinearProject } from "../../../core/tracker.ts";
import type { Journal } from "../../../store/journal.ts";
import type { Board } from "./board.ts";
import type { Linear } from "./client.ts";
import type { Workflow } from "./workflow.ts";

/** What it takes to show one run in one project. */
export interface Mirror {
  linear: Linear;
  board: Board;
  workflow: Workflow;
  project: LinearProject;
  journal: Journal;
}
