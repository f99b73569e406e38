import type { Command } from "commander";

export function addGoals(_program: Command): void {}
