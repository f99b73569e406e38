import { Argument, type Command } from "commander";
import { examples } from "../view/help.ts";

export const SHELLS = ["bash", "zsh", "fish"] as const;

export function addCompletion(program: Command): void {
  program.commandsGroup("Set-up and upkeep:");
  program
    .command("completion")
    .description("print a script that completes commands, flags, runs and tasks")
    .addArgument(new Argument("<shell>").choices(SHELLS))
    .addHelpText(
      "after",
      examples(
        ["completion bash >> ~/.bashrc", "bash"],
        ["completion zsh >> ~/.zshrc", "zsh, after compinit"],
        ["completion fish > ~/.config/fish/completions/slipway.fish", "fish"],
      ),
    )
    .action(async (shell) => (await import("../commands/completion.ts")).printScript(shell));

  // What the scripts call at each Tab, so that they never go out of date.
  program
    .command("__complete", { hidden: true })
    .argument("[words...]")
    .action(async (words) => (await import("../commands/completion.ts")).printCandidates(program, words));
}
