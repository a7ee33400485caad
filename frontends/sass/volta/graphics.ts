/** Where the texture instructions keep their operands and results from Volta on, and how a fragment is dropped. */
import { discard } from "../../../ir/graphics/ports.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { absent, type Instruction, type Operand } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import { evenly, type Lookup, lookUp, picked, query } from "../graphics/textures.ts";
import type { Machine } from "../machine.ts";

const boundBy = ({ u }: Instruction): Operand | null => u === absent ? null : u;

/** Two components go to `d`, and the rest to `c`. */
function writeResults(m: Machine, i: Instruction, components: readonly (Inst | undefined)[]): void {
  picked(m, components, i.e.value).forEach((value, n) => m.write(n < 2 ? i.d : i.c, value, n & 1));
}

const texture = (name: Lookup["name"]): Semantics => (m, i) => {
  const modifiers = i.modifiers.flatMap((modifier) => modifier.split(".")), split = i.has("SCR") ? evenly : undefined;
  writeResults(m, i, lookUp(m, i, { name, shape: i.get("shape"), modifiers, bound: boundBy(i), split }));
};

/** The meanings of this family. */
export const graphicsMeanings = {
  TEX: texture("TEX"),
  TLD: texture("TLD"),
  TLD4: texture("TLD4"),
  TXD: texture("TXD"),
  TMML: texture("TMML"),
  TXQ: (m, i) => writeResults(m, i, query(m, i, i.get("query"), boundBy(i))),
  KILL(m, i) {
    m.requireStage("fragment", i);
    discard(m.b, m.b.and(m.guard, m.test(i.s)));
  },
} satisfies Record<string, Semantics>;
