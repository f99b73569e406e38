import type { Effort } from "../../core/team.ts";
import type { Program } from "../../workspace/types.ts";
import type { Api } from "./wires.ts";

/** What an agent is started with. Its paths and addresses hold inside its quarters. */
export interface Surroundings {
  /** Its HOME, kept for as long as the conversation is. */
  home: string;
  /** An empty folder. In the lane, an agent would load whatever hooks and servers the repository configures for it. */
  cwd: string;
  /** Lasts only as long as its process. */
  tmp: string;
  modelUrl: string;
  toolsUrl: string;
  /** Only the relay has the real one. */
  key: string;
  model: string | undefined;
  effort: Effort | undefined;
  system: string;
}

export interface Launch extends Surroundings {
  /** An executable that starts the program in its quarters, with any further arguments. */
  executable: string;
  resume: string | undefined;
  /** Ends the agent. */
  signal: AbortSignal;
  onSession(id: string): void;
  onWords(text: string): void;
}

/** How to speak to one kind of agent. */
export interface Driver {
  api: Api;
  /** The optional packages that it needs. */
  packages: string[];
  /** Set for an agent that has no default model. */
  needsModel?: boolean;
  /** Set for an agent that can be told how hard to think. */
  takesEffort?: boolean;
  program(surroundings: Surroundings): Program;
  /** Gives the agent each prompt once its last turn has ended. However it ends, the agent is gone. */
  converse(launch: Launch, prompts: Iterable<string>): Promise<void>;
}
