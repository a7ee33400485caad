/** How every command prints its errors, warnings, JSON lines and timings. */
import process from "node:process";
import {
  type CompileError,
  type Diagnostic,
  formatBriefly,
  oneLine,
  printable,
  type UsageError,
} from "../driver/host.ts";
import type { Terminal } from "./terminal.ts";

/** The printing side of one command. */
export class Reporter {
  readonly terminal: Terminal;
  /** Whether stdout is for JSON Lines alone. */
  readonly json: boolean;
  private readonly shown = new Set<string>();
  private readonly times = new Map<string, number>();

  constructor(terminal: Terminal, json: boolean) {
    this.terminal = terminal;
    this.json = json;
  }

  /** Prints an error, once however many kernels or launches it stopped. */
  error(error: CompileError | UsageError): void {
    if (this.shown.has(error.message)) return;
    this.shown.add(error.message);
    this.terminal.err(`error: ${error.message}\n`);
    this.trace(error.cause);
  }

  /** Prints where an exception came from, but only for someone who has asked. */
  trace(thrown: unknown): void {
    if (process.env.CROSSLANE_DEBUG && thrown instanceof Error) this.terminal.err(`${printable(`${thrown.stack}`)}\n`);
  }

  /** Prints a warning, on one line. */
  warn(warning: Diagnostic): void {
    this.terminal.err(`warning: ${formatBriefly(warning)}\n`);
  }

  /** Prints a note, on one line. */
  note(note: Diagnostic): void {
    this.terminal.err(`note: ${formatBriefly(note)}\n`);
  }

  /** Prints a line of JSON, with `--json`. */
  record(fields: object): void {
    if (this.json) this.terminal.out(`${toJson(fields)}\n`);
  }

  /** Prints a line for people, without `--json`. */
  say(line: string): void {
    if (!this.json) this.terminal.out(`${oneLine(line)}\n`);
  }

  /** Adds to the time that a step has taken. */
  addTime(step: string, milliseconds: number): void {
    this.times.set(step, (this.times.get(step) ?? 0) + milliseconds);
  }

  /** Prints the steps' times, longest first, if any were taken. */
  printTimes(): void {
    if (this.times.size === 0) return;
    const rows = [...this.times].sort(([, a], [, b]) => b - a), total = rows.reduce((sum, [, time]) => sum + time, 0);
    for (const [step, time] of [...rows, ["total", total] as const]) {
      const share = (100 * time / (total || 1)).toFixed(1);
      this.terminal.err(`${time.toFixed(2).padStart(10)} ms ${share.padStart(5)}%  ${oneLine(step)}\n`);
    }
  }
}

/** JSON in which the control characters that JSON itself allows are escaped too. */
export function toJson(value: unknown): string {
  return printable(JSON.stringify(value));
}

/** A count with its noun. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
