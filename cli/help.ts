/** The help texts. */
import { type CommandName, commands, type FlagInfo, type FlagName, flags } from "./grammar.ts";

/** Rows of two columns, indented and lined up. */
export function columns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd() + "\n").join("");
}

/** A command as it is typed, after `crosslane`. */
export function synopsis(name: CommandName): string {
  return `${name} ${commands[name].synopsis}`.trimEnd();
}

function flagRow(name: FlagName): [string, string] {
  const { short, value, help, repeatable }: FlagInfo = flags[name];
  return [
    `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`,
    repeatable ? `${help}; may be repeated` : help,
  ];
}

/** The help for the whole program. */
export function overview(): string {
  const names = Object.keys(commands) as CommandName[];
  return `crosslane makes GPU code built for one machine run, with the same results, on another.

Usage: crosslane COMMAND [FLAGS]

Commands:
${columns(names.map((name) => [synopsis(name), commands[name].summary]))}
Flags:
${columns([...(Object.keys(flags) as FlagName[]).map(flagRow), ["--version", "show the version"]])}
Exit status: 0 all went well; 1 bad input, a violation or a wrong result; 2 wrong usage; 130 interrupted.
`;
}

/** The help for one command. */
export function commandHelp(name: CommandName): string {
  const { summary, flags: own, example } = commands[name];
  return `${summary}

Usage: crosslane ${synopsis(name)} [FLAGS]

Flags:
${columns([...own, "json" as const, "help" as const].map(flagRow))}
Example:
  crosslane ${name} ${example}
`;
}
