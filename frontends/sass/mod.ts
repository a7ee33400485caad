/** The front end for NVIDIA machine code: raw SASS with an environment. */
import * as Predicate from "effect/Predicate";
import { Decoder, wordsOf } from "../../isa/sass/decoder.ts";
import { listCode } from "../../isa/sass/printer.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { scalar, scalarValues } from "../../pipeline/invariants/scalar.ts";
import { wellFormed } from "../../pipeline/invariants/well_formed.ts";
import { defineFrontend, type Frontend, type Program, type Source } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { dialects } from "./dialects.ts";
import { decodeEnvironment, refuseKey } from "./environment.ts";
import type { Code } from "./flow/search.ts";
import { liftKernel } from "./kernel.ts";

export { type DrawState, withDrawState } from "./draw_state.ts";
export type { SassEnvironment } from "./environment.ts";

const maxCodeBytes = 64 << 20;
const readers = new Map<string, Omit<Code, "words">>();

function readerOf(arch: string): Omit<Code, "words"> {
  if (readers.has(arch)) return readers.get(arch)!;
  for (const { architectures, encoding, meanings } of dialects) {
    const sm = architectures.find((known) => `sm_${known}` === arch);
    if (sm !== undefined) {
      return readers.set(arch, { decoder: new Decoder(encoding, sm), meanings: meanings() }).get(arch)!;
    }
  }
  const supported = dialects.flatMap(({ architectures }) => architectures.map((sm) => `sm_${sm}`));
  throw new Refusal({ message: `code for ${arch} is not supported`, help: `supported are ${supported.join(", ")}` });
}

function archOf({ arch, environment }: Source): string | undefined {
  return arch ??
    (Predicate.hasProperty(environment, "arch") && typeof environment.arch === "string" ? environment.arch : undefined);
}

function open(source: Source): Program {
  const { bytes } = source, arch = archOf(source), help = "give an environment with `arch`; see docs/sass.md";
  const environment = source.environment === undefined ? null : decodeEnvironment(source.environment);
  if (arch === undefined) throw new Refusal({ message: "raw code does not say what it is for", help });
  if ((environment?.arch ?? arch) !== arch) refuseKey("arch", `it is ${environment!.arch}, not ${arch}`);
  const reader = readerOf(arch), size = reader.decoder.encoding.bytes, name = environment?.kernel ?? "main";
  if (bytes.length > maxCodeBytes) throw new Refusal(`the code has over ${maxCodeBytes} bytes`);
  if (bytes.length < reader.decoder.aligned(0) + size || bytes.length % size !== 0) {
    throw new Refusal({
      message: `the code is cut short: an instruction of ${arch} has ${size} bytes`,
      place: { where: `+0x${(bytes.length - bytes.length % size).toString(16)}`, text: "" },
    });
  }
  const code: Code = { ...reader, words: wordsOf(bytes) };
  return {
    kernels: [name],
    load(_kernels, context) {
      if (environment === null) throw new Refusal({ message: "raw code does not say how it starts", help });
      return liftKernel(code, environment, source.guest, context);
    },
    disassemble: () => listCode(code.decoder, code.words),
  };
}

/** Reads NVIDIA machine code, from Maxwell to Ada. */
export function sass(): Frontend<"well-formed" | "dominance" | "scalar-values" | "scalar" | "no-calls"> {
  return defineFrontend({
    name: "sass",
    summary: "Reads NVIDIA machine code: raw SASS with an environment.",
    establishes: [wellFormed, dominance, scalarValues, scalar, noCalls],
    recognizes: (source) => archOf(source)?.startsWith("sm_") ?? false,
    open,
  });
}
