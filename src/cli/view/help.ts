import { type Command, Help } from "commander";

export const EVERYDAY = "Everyday:";

export type Example = [command: string, why: string];

export function examples(...rows: Example[]): string {
  const width = Math.max(...rows.map(([command]) => command.length));
  return ["\nExamples:", ...rows.map(([command, why]) => `  slipway ${command.padEnd(width)}  # ${why}`)].join("\n");
}

/** The everyday commands in full, and only the names of the rest, under the group that each was declared in. */
function frontPage(program: Command, help: Help): string {
  const { helpWidth = 80 } = help;
  const commands = help.visibleCommands(program).filter((command) => program.commands.includes(command));
  const groups = help.groupItems(commands, commands, (command) => command.helpGroup() || "More:");
  const everyday = groups.get(EVERYDAY) ?? [];
  groups.delete(EVERYDAY);
  const nameWidth = Math.max(...everyday.map((command) => command.name().length));
  const groupWidth = Math.max(...[...groups.keys()].map((group) => group.length));
  const names = (members: Command[]): string =>
    help
      .boxWrap(members.map((command) => command.name()).join(", "), helpWidth - groupWidth - 2)
      .replaceAll("\n", `\n${" ".repeat(groupWidth + 2)}`);
  return [
    `${help.styleTitle("Usage:")} ${program.name()} <command> [options]`,
    "",
    help.boxWrap(program.description(), helpWidth),
    "",
    help.styleTitle(EVERYDAY),
    ...everyday.map((command) =>
      help.formatItem(help.styleSubcommandText(command.name()), nameWidth, help.subcommandDescription(command), help),
    ),
    examples(
      ["demo", "watch a run, with no account"],
      ['build "Add a /health endpoint"', "a request, in your own words"],
      ["build --spec spec.md --budget 50", "a spec or backlog, with a cap"],
    ).replace("Examples:", help.styleTitle("Examples:")),
    "",
    ...[...groups].map(([group, members]) => `${help.styleTitle(group.padEnd(groupWidth))}  ${names(members)}`),
    "",
    "`slipway help <command>` gives its options. `slipway -V` gives the version.",
    "",
  ].join("\n");
}

/** Commander takes the colours out again where the stream has none. */
export function styleHelp(program: Command): void {
  const styles = {
    styleTitle: (text: string) => `\x1b[1m${text}\x1b[22m`,
    styleSubcommandText: (text: string) => `\x1b[36m${text}\x1b[39m`,
    styleOptionText: (text: string) => `\x1b[36m${text}\x1b[39m`,
  };
  program.configureHelp({
    ...styles,
    formatHelp: (command, help) =>
      command === program ? frontPage(command, help) : Help.prototype.formatHelp.call(help, command, help),
  });
}
