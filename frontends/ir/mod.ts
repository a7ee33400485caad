/** The front end for crosslane's own IR, as text or msgpack. */
import type { Module } from "../../ir/module.ts";
import { DecodeError, decodeModule, isMsgpackModule } from "../../ir/msgpack/mod.ts";
import { ParseError, parseModule } from "../../ir/text/mod.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { scalar, scalarValues } from "../../pipeline/invariants/scalar.ts";
import { wellFormed } from "../../pipeline/invariants/well_formed.ts";
import { defineFrontend, type Frontend, type Program, type Source } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { extract } from "./extract.ts";

const maxBytes = 256 << 20;
/** How far into a file its first declaration is looked for. */
const sniffedBytes = 64 << 10;

function recognizes({ bytes }: Source): boolean {
  if (isMsgpackModule(bytes)) return true;
  // Every code object is asked about, and decoding one as text costs more than finding it in the cache.
  if (bytes.subarray(0, 64).includes(0)) return false;
  const start = new TextDecoder().decode(bytes.subarray(0, sniffedBytes));
  return /^(?:\s|;[^\n]*\n)*(?:(?:kernel|function)[ \t]*@|data[ \t]*(?:size|\{))/.test(start);
}

function read(bytes: Uint8Array): Module {
  if (bytes.length > maxBytes) throw new Refusal(`the IR file is larger than ${maxBytes >> 20} MiB`);
  try {
    return isMsgpackModule(bytes) ? decodeModule(bytes) : parseModule(new TextDecoder().decode(bytes));
  } catch (error) {
    if (error instanceof ParseError) throw new Refusal({ message: error.reason, place: error.place });
    throw error instanceof DecodeError ? new Refusal(error.message) : error;
  }
}

function open({ bytes }: Source): Program {
  const module = read(bytes), { functions } = module;
  if (functions.length === 0) throw new Refusal("the IR file has no kernel and no function");
  const kernels = new Map(functions.flatMap((fn, index) => fn.kernel === null ? [] : [[fn.name, index]]));
  const indexOf = (name: string): number => {
    if (!kernels.has(name)) throw new Refusal(`there is no kernel named ${JSON.stringify(name)}`);
    return kernels.get(name)!;
  };
  return {
    kernels: [...kernels.keys()],
    load(names) {
      const roots = new Set(names.map(indexOf));
      return extract(module, roots.size === kernels.size ? functions.keys() : roots);
    },
  };
}

/**
 * Reads IR as it is written, so a broken input fails the checks that follow. Asking for all of a module's kernels, be
 * that none, keeps every function.
 */
export function irReader(): Frontend<"well-formed" | "dominance" | "scalar-values" | "scalar"> {
  return defineFrontend({
    name: "ir",
    summary: "Reads crosslane's IR, as text or msgpack.",
    establishes: [wellFormed, dominance, scalarValues, scalar],
    onDemand: [scalar],
    verbatim: true,
    recognizes,
    open,
  });
}
