/** `crosslane check`: every violated invariant of an input. */
import { readSource } from "../../driver/host.ts";
import { attemptEffect, check, formatDiagnostic, formatFinding, type Violation } from "../../mod.ts";
import { ExitStatus } from "../exit_status.ts";
import type { Command } from "../job.ts";
import { counted, type Reporter } from "../reporter.ts";

function report(violation: Violation, reporter: Reporter): void {
  const { invariant, help } = violation;
  reporter.record({ invariant, message: formatFinding(violation) + (help ? `; ${help}` : "") });
  if (reporter.json) return;
  const title = `the input violates the invariant \`${invariant}\``;
  reporter.terminal.err(`error: ${formatDiagnostic({ title, findings: [violation], help: help ? [help] : [] })}\n`);
}

/** Checks the input. */
export const checkCommand: Command = ({ operands: [path], flags, options, plugins, reporter }) =>
  attemptEffect(() => {
    const { kernels, violations, errors } = check(readSource(path, flags, plugins), options);
    for (const violation of violations) report(violation, reporter);
    for (const error of errors) reporter.error(error);
    const unread = errors.length > 0 ? `, ${counted(errors.length, "error")}` : "";
    reporter.say(`${path}: ${counted(kernels.length, "kernel")}, ${counted(violations.length, "violation")}${unread}`);
    return violations.length + errors.length > 0 ? ExitStatus.failed : ExitStatus.ok;
  });
