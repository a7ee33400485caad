/** What went wrong and where, as plain data, and the text that a user reads. */
import * as Data from "effect/Data";
import type { Place } from "../ir/module.ts";

/** One located problem. */
export interface Finding {
  readonly message: string;
  /** The name of the file concerned. */
  readonly input: string;
  /** Such as `kernel blur_h` or `function clamp`. */
  readonly within?: string;
  /** The guest instruction or source line. */
  readonly place?: Place;
  /** The IR instruction, as text. */
  readonly instruction?: string;
}

/** An error or a warning. It holds no IR, so it can be stored or sent to another thread. */
export interface Diagnostic {
  readonly title: string;
  readonly findings: readonly Finding[];
  /** What to do next. */
  readonly help: readonly string[];
  /** The plugin that refused, threw or is to blame. */
  readonly plugin?: string;
  /** The invariant or promise that was violated. */
  readonly invariant?: string;
}

/**
 * An input could not be compiled or run. The message is the whole report. `fault` says who must change something:
 * the `input`, a `plugin` that threw or broke its contract, or the `host` machine.
 */
export class CompileError extends Data.TaggedError("CompileError")<{
  readonly message: string;
  readonly fault: "input" | "plugin" | "host";
  readonly diagnostic: Diagnostic;
  readonly cause?: unknown;
}> {
  constructor(fault: "input" | "plugin" | "host", diagnostic: Diagnostic, cause?: unknown) {
    super({ message: formatDiagnostic(diagnostic), fault, diagnostic, cause });
  }
}

/** The options or the pipeline are wrong, whatever the input holds. Nothing has run. */
export class UsageError extends Data.TaggedError("UsageError")<{ readonly message: string }> {
  constructor(title: string, ...help: readonly string[]) {
    super({ message: formatDiagnostic({ title, findings: [], help }) });
  }
}

/** The error for one thing that is wrong with a file. */
export function inputError(input: string, message: string, ...help: readonly string[]): CompileError {
  return new CompileError("input", { title: message, findings: [{ message, input }], help });
}

/** Writes out the characters that a terminal would obey rather than show, all but tabs and line feeds. */
export function printable(text: string): string {
  return text.replace(
    /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** As {@link printable}, for a name or a message that must stay on its line. */
export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}

/** Where a finding is: `blur.hsaco, kernel blur_h, +0x1a4: v_mov_b32 v0, v1`. */
function formatLocation({ input, within, place }: Finding): string {
  const path = [input, within, place?.where].filter((part) => part).join(", ");
  return oneLine(place?.text ? `${path}: ${place.text}` : path);
}

/** A finding on one line: where, then what, then the IR instruction. */
export function formatFinding(finding: Finding): string {
  const { message, instruction } = finding;
  return `${formatLocation(finding)}: ${oneLine(instruction ? `${message}, at \`${instruction}\`` : message)}`;
}

/** A diagnostic as lines of text, to follow `error: `. */
export function formatDiagnostic({ title, findings, help }: Diagnostic): string {
  const lines = [printable(title).replaceAll("\n", "\n  ")];
  for (const finding of findings) {
    lines.push(`  --> ${formatLocation(finding)}`);
    const detail = [finding.instruction, finding.message === title ? "" : finding.message].filter((part) => part);
    if (detail.length > 0) lines.push(`   ${printable(detail.join("      ")).replaceAll("\n", "\n   ")}`);
  }
  for (const advice of help) lines.push(`help: ${oneLine(advice)}`);
  return lines.join("\n");
}

/** A diagnostic on one line, to follow `warning: `. */
export function formatBriefly({ title, findings, help }: Diagnostic): string {
  return findings.map((finding) => `${formatLocation(finding)}: `).join("") + oneLine([title, ...help].join("; "));
}

/** Names in backquotes, as a list in a sentence. A long list is cut short. */
export function listNames(names: readonly string[], limit = 40): string {
  const shown = names.slice(0, limit).map((name) => `\`${name}\``).join(", ");
  return names.length > limit ? `${shown} and ${names.length - limit} more` : shown;
}
