/** Which commands can do without a worker thread, which takes as long to start as the process does. */
import { readFileSync, statSync } from "node:fs";
import type { Invocation } from "./arguments.ts";

/** Unlike LLVM IR or a compressed bundle, machine code of this size cannot grow into much work. */
const smallBytes = 1 << 17;
const elfMagic = 0x7f454c46, machineOffset = 18, amdgpuMachine = 224;

function isSmallCodeObject(path: string): boolean {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > smallBytes) return false;
  const bytes = readFileSync(path);
  return bytes.readUInt32BE(0) === elfMagic && bytes.readUInt16LE(machineOffset) === amdgpuMachine;
}

/** Whether a write there cannot wait for a reader. */
function isOnDisk(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return path !== "-" && (stats === undefined || stats.isFile() || stats.isDirectory());
}

/** Whether it compiles a small code object to files, and so is never kept from seeing Ctrl-C for long. */
export function isBrief({ command, operands, flags }: Invocation): boolean {
  if (command !== "compile" || flags.output === undefined) return false;
  if (flags.plugin || flags.env || flags.report || flags["print-after"]) return false;
  try {
    return isSmallCodeObject(operands[0]) && isOnDisk(flags.output);
  } catch {
    return false;
  }
}
