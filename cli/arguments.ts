/** Reads the command line. It loads nothing of the compiler, which judges the flags' values later. */
import { parseArgs } from "node:util";
import { ExitStatus } from "./exit_status.ts";
import {
  type CommandInfo,
  type CommandName,
  commands,
  type FlagInfo,
  type FlagName,
  flags,
  sharedFlags,
  version,
} from "./grammar.ts";
import { commandHelp, overview, synopsis } from "./help.ts";

/** The flags that were given: `true` for a switch, and a list for one that may be repeated. */
export type Flags = {
  readonly [Name in FlagName]?: typeof flags[Name] extends { repeatable: true } ? readonly string[]
    : typeof flags[Name] extends { value: string } ? string
    : true;
};

/** A command to carry out. */
export interface Invocation {
  readonly command: CommandName;
  readonly operands: readonly string[];
  readonly flags: Flags;
}

/** A request that is answered at once: help, the version, or wrong usage. */
export interface Reply {
  readonly status: ExitStatus;
  readonly text: string;
}

type Token = NonNullable<ReturnType<typeof parseArgs>["tokens"]>[number];
type FlagToken = Extract<Token, { kind: "option" }>;

const parserOptions = Object.fromEntries(
  Object.entries<FlagInfo>(flags).map(([name, { value, short }]) => [
    name,
    { type: value === undefined ? "boolean" as const : "string" as const, ...short && { short } },
  ]),
);

function answer(text: string): Reply {
  return { status: ExitStatus.ok, text };
}

function wrongUsage(message: string, help: string): Reply {
  return { status: ExitStatus.usage, text: `error: ${message}\nhelp: ${help}\n` };
}

function quote(word: string): string {
  return `\`${JSON.stringify(word).slice(1, -1)}\``;
}

function isCommand(word: string): word is CommandName {
  return Object.hasOwn(commands, word);
}

/** Why a flag cannot stand as it was given, if it cannot. */
function flagFault({ name, rawName, value, inlineValue }: FlagToken, command: CommandName): string | undefined {
  const accepted: readonly string[] = [...commands[command].flags, ...sharedFlags];
  if (!accepted.includes(name)) return `\`${command}\` has no flag ${quote(rawName)}`;
  const info: FlagInfo = flags[name as FlagName];
  if (info.value === undefined) return value === undefined ? undefined : `\`${rawName}\` takes no value`;
  const missing = !value || (!inlineValue && value.startsWith("--"));
  return missing ? `\`${rawName}\` needs a value: ${info.value}` : undefined;
}

/** Why a command lacks something, or has too much, if it does. */
function shapeFault({ command, operands, flags: given }: Invocation): string | undefined {
  const { operands: wanted, required }: CommandInfo = commands[command];
  const lacking = wanted.slice(operands.length).filter((name) => !name.startsWith("["));
  if (lacking.length > 0) return `\`${command}\` needs ${lacking.join(" and ")}`;
  if (operands.length > wanted.length && !wanted.at(-1)?.endsWith("...")) {
    return `\`${command}\` has no use for ${quote(operands[wanted.length])}`;
  }
  const absent = required.find((name) => given[name] === undefined);
  return absent && `\`${command}\` needs \`--${absent}\`, ${flags[absent].help}`;
}

function collect(tokens: readonly FlagToken[]): Flags {
  const given: Record<string, string | string[] | true> = {};
  for (const { name, value } of tokens) {
    const { repeatable }: FlagInfo = flags[name as FlagName];
    given[name] = repeatable ? [...(given[name] as string[] | undefined) ?? [], value!] : value ?? true;
  }
  return given;
}

/** What the arguments ask for. */
export function parseCommandLine(args: readonly string[]): Invocation | Reply {
  const { tokens, positionals } = parseArgs({ args: [...args], options: parserOptions, strict: false, tokens: true });
  const flagTokens = tokens.filter((token) => token.kind === "option");
  const has = (name: string): boolean => flagTokens.some((token) => token.name === name);
  const wantsHelp = has("help") || positionals[0] === "help";
  const [command, ...operands] = positionals[0] === "help" ? positionals.slice(1) : positionals;

  if (has("version")) return answer(`crosslane ${version}\n`);
  if (command === undefined && wantsHelp) return answer(overview());
  if (args.length === 0) return { status: ExitStatus.usage, text: overview() };
  if (command === undefined || !isCommand(command)) {
    const message = command === undefined ? "no command was given" : `there is no command ${quote(command)}`;
    return wrongUsage(message, `the commands are ${Object.keys(commands).join(", ")}; see \`crosslane --help\``);
  }
  if (wantsHelp) return answer(commandHelp(command));

  const usage = `usage is \`crosslane ${synopsis(command)}\`; see \`crosslane ${command} --help\``;
  for (const token of flagTokens) {
    const fault = flagFault(token, command);
    if (fault !== undefined) return wrongUsage(fault, usage);
  }
  const invocation = { command, operands, flags: collect(flagTokens) }, fault = shapeFault(invocation);
  return fault === undefined ? invocation : wrongUsage(fault, usage);
}
