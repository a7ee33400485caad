/** The processors that the back end compiles for. */
import type { Generation } from "../../../isa/amd/generation.ts";
import type { Opcode } from "../../../isa/amd/instruction.ts";
import { type Table, tableFor } from "../../../isa/amd/table.ts";

/** The values of `--target`. */
export const targetNames: readonly string[] = ["gfx900", "gfx1030", "gfx1100", "gfx1200"];

/** A processor and its opcodes. */
export class Target {
  readonly name: string;
  readonly table: Table;
  readonly generation: Generation;
  readonly major: number;
  /** The keys of an object are interned, so a lookup by a literal compares no characters, as it would in a `Map`. */
  readonly #byMeaning: Record<string, Opcode | undefined> = Object.create(null);

  constructor(name: string) {
    this.name = name;
    this.table = tableFor(name)!;
    this.generation = this.table.generation;
    this.major = this.generation.major;
    for (const opcode of this.table.opcodes) {
      const known = this.has(opcode.meaning);
      if (opcode.format !== "vopd" && (!known || opcode.name === opcode.meaning)) {
        this.#byMeaning[opcode.meaning] = opcode;
      }
    }
  }

  /** Whether it has an opcode with this `meaning`, which is mostly the mnemonic of gfx1030. */
  has(meaning: string): boolean {
    return this.#byMeaning[meaning] !== undefined;
  }

  /** The opcode with this `meaning`. There is no other source of opcodes, so one that the target lacks cannot be chosen. */
  opcode(meaning: string): Opcode {
    const opcode = this.#byMeaning[meaning];
    if (opcode === undefined) throw new Error(`${this.name} has no ${meaning}`);
    return opcode;
  }
}

const targets = new Map<string, Target>();

/** The target with one of the `targetNames`. */
export function targetFor(name: string): Target {
  if (!targets.has(name)) targets.set(name, new Target(name));
  return targets.get(name)!;
}
