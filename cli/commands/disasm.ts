/** `crosslane disasm`: machine code as text. */
import { readSource } from "../../driver/host.ts";
import { attemptEffect, disassemble, printable } from "../../mod.ts";
import { ExitStatus } from "../exit_status.ts";
import type { Command } from "../job.ts";

/** Disassembles the input. */
export const disasmCommand: Command = ({ operands: [input], flags, options, plugins, reporter }) =>
  attemptEffect(() => {
    const text = disassemble(readSource(input, flags, plugins), options);
    if (reporter.json) reporter.record({ input, text });
    else reporter.terminal.out(printable(text));
    return ExitStatus.ok;
  });
