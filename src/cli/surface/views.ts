import type { Command } from "commander";

export function addViews(_program: Command): void {}
