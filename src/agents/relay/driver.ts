import type { Effort } from "../../core/team.ts";
import type { Api } from "./wires.ts";

/** What an agent is started with. Its paths and addresses hold inside the sandbox. */
export interface Surroundings {
  /** Its HOME, kept for as long as the conversation is. */
  home: string;
  /** An empty folder. In the lane, an agent would load whatever hooks and servers the repository configures for it. */
  cwd: string;
  modelUrl: string;
  toolsUrl: string;
  /** Only the relay has the real one. */
  key: string;
  model: string | undefined;
  effort?: Effort;
  system: string;
}

export interface Program {
  command: string[];
  env: Record<string, string>;
  /** By path, written before it starts. */
  files: Record<string, string>;
}

export interface Launch extends Surroundings {
  /** An executable that starts the program in the sandbox, with any further arguments. It needs `env`. */
  executable: string;
  env: Record<string, string>;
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
  program(surroundings: Surroundings): Program;
  /** Gives the agent each prompt once its last turn has ended. However it ends, the agent is gone. */
  converse(launch: Launch, prompts: Iterable<string>): Promise<void>;
}
