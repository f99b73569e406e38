import type { Command } from "commander";

export function addNight(_program: Command): void {}
