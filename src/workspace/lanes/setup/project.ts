import type { Registry } from "../../types.ts";

/** A folder that may hold something to install. Names are relative to it. */
export interface Project {
  has(name: string): boolean;
  read(name: string): Promise<string>;
}

export interface Ecosystem {
  manifests: string[];
  /** With one of these, a folder is a project of its own even inside another. */
  lockfiles: string[];
  /** The registry whose credentials it may need. */
  registry?: Registry;
  /** Undefined when there is nothing to install. */
  install(project: Project): Promise<string | undefined>;
  /** Splits an install into a download that runs no scripts, and the rest. Undefined when it cannot be split. */
  apart?(command: string, project: Project): Promise<[download: string, build: string] | undefined>;
}

export interface SetupCommand {
  command: string;
  cwd?: string;
  /** It gets no registry credentials. */
  anonymous?: boolean;
}
