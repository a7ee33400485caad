/** The front end for the text of LLVM IR, versions 11 to 22. */
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { wellFormed } from "../../pipeline/invariants/well_formed.ts";
import { defineFrontend, type Frontend, type Program, type Source } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { decodeEnvironment } from "./environment.ts";
import { maxBytes } from "./limits.ts";
import { WrittenModule } from "./module.ts";
import { LlvmProgram } from "./program.ts";

/** How far into a file its first declaration is looked for. */
const sniffedBytes = 1 << 20;

/** Most files have it in their first lines, which are tried alone first. */
const firstLinesBytes = 512, newline = 10;

const name = String.raw`(?:[-\w$.\\]+|"[^"\n]*")`;

/** A line that only LLVM IR has. */
const declaration = new RegExp(
  String
    .raw`^[ \t]*(?:; ModuleID = |(?:define|declare)\s.*@|(?:source_filename|target\s+(?:triple|datalayout))\s*=|` +
    String.raw`module\s+asm\s*"|attributes\s+#\d|%${name}\s*=\s*type\b|\$${name}\s*=\s*comdat\b|` +
    String.raw`!${name}\s*=\s*(?:!|distinct)|@${name}\s*=.*?\b(?:global|constant|alias|ifunc)\b)`,
  "m",
);

function startsWith(bytes: Uint8Array, ...start: number[]): boolean {
  return start.every((byte, index) => bytes[index] === byte);
}

function isBitcode(bytes: Uint8Array): boolean {
  return startsWith(bytes, 0x42, 0x43, 0xc0, 0xde) || startsWith(bytes, 0xde, 0xc0, 0x17, 0x0b);
}

function recognizes({ bytes, name }: Source): boolean {
  if (isBitcode(bytes)) return true;
  if (bytes.subarray(0, 1024).includes(0)) return false;
  const declares = (length: number): boolean => declaration.test(new TextDecoder().decode(bytes.subarray(0, length)));
  // The name is the last resort, so that a file whose only line is wrong still gets a syntax error.
  return declares(bytes.lastIndexOf(newline, firstLinesBytes) + 1) || declares(sniffedBytes) || /\.ll$/i.test(name);
}

function open({ bytes, guest, ...given }: Source): Program {
  if (isBitcode(bytes)) {
    throw new Refusal({
      message: "this is LLVM bitcode, and crosslane reads LLVM's text",
      help: "`llvm-dis` converts it",
    });
  }
  if (bytes.length > maxBytes) throw new Refusal(`the LLVM IR is larger than ${maxBytes >> 20} MiB`);
  // Functions are read again from these bytes later, so they are copied. That also turns a Buffer into a plain array.
  const text = new Uint8Array(bytes.subarray(startsWith(bytes, 0xef, 0xbb, 0xbf) ? 3 : 0));
  const environment = decodeEnvironment(given.environment);
  return new LlvmProgram(WrittenModule.read(text), environment, { arch: given.arch ?? environment.arch, guest });
}

/**
 * Reads LLVM IR as it is written, so a function that breaks dominance is read, and then fails the checks that follow.
 * Asking for all of a module's kernels, or for none, gives the whole module.
 */
export function llvm(): Frontend<"well-formed" | "dominance"> {
  return defineFrontend({
    name: "llvm",
    summary: "Reads the text of LLVM IR, versions 11 to 22.",
    establishes: [wellFormed, dominance],
    verbatim: true,
    recognizes,
    open,
  });
}
