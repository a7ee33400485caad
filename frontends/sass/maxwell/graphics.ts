/** Where Maxwell's texture instructions keep their operands and results, and how it drops a fragment. */
import { joinHalves } from "../../../ir/formulas/fields.ts";
import { discard } from "../../../ir/graphics/ports.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction, Operand } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import { evenly, type Lookup, lookUp, picked, query } from "../graphics/textures.ts";
import type { Machine } from "../machine.ts";
import { testFlags } from "./flags.ts";

/** By `u`, the components that a scalar form gives: with one result operand, and with two. */
const scalarMasks = [[1, 2, 4, 8, 3, 9, 10, 12], [7, 11, 13, 14, 15]];

/** `B` also names a gather's third component, so the operand tells. */
const boundBy = ({ row, c }: Instruction): Operand | null => row!.operands.c === undefined ? null : c;

function writeVector(m: Machine, i: Instruction, components: readonly (Inst | undefined)[]): void {
  picked(m, components, i.e.value).forEach((value, n) => m.write(i.d, value, n));
}

const vector = (name: Lookup["name"]): Semantics => (m, i) =>
  writeVector(m, i, lookUp(m, i, { name, shape: i.t.part, modifiers: i.modifiers, bound: boundBy(i) }));

/** A scalar form gives two components to `d` and the rest to `e`. With `F16`, each two share a register. */
const scalar = (name: Lookup["name"]): Semantics => (m: Machine, i) => {
  const { b } = m, [shape, ...modes] = name === "TLD4" ? ["2D"] : i.t.part.split(".");
  const mask = name === "TLD4" ? 15 : scalarMasks[+m.isWritten(i.e)][i.u.value];
  if (mask === undefined) m.refuse(`the choice of components ${i.u.value} is not understood`);
  const split = name === "TLD" && shape === "ARRAY_2D" ? () => 1 : evenly;
  const values = picked(
    m,
    lookUp(m, i, { name, shape, modifiers: [...i.modifiers, ...modes], bound: i.c, split }),
    mask,
  );
  if (!i.has("F16")) return values.forEach((value, n) => m.write(n < 2 ? i.d : i.e, value, n & 1));
  const halves = values.map((value) =>
    value.type === Type.f32 ? b.emit(Op.fconvert, Type.f16, value) : b.resize(value, Type.i16)
  );
  for (let n = 0; n < halves.length; n += 2) {
    m.write(n < 2 ? i.d : i.e, joinHalves(b, halves[n], halves[n + 1] ?? b.i32(0)));
  }
};

/** The meanings of this family. */
export const graphicsMeanings = {
  TEX: vector("TEX"),
  TLD: vector("TLD"),
  TLD4: vector("TLD4"),
  TXD: vector("TXD"),
  TMML: vector("TMML"),
  TXQ: (m, i) => writeVector(m, i, query(m, i, i.t.part, boundBy(i))),
  TEXS: scalar("TEX"),
  TLDS: scalar("TLD"),
  TLD4S: scalar("TLD4"),
  KIL(m, i) {
    m.requireStage("fragment", i);
    discard(m.b, m.b.and(m.guard, testFlags(m, i.e.part.slice("CC.".length))));
  },
  /** It lets the hardware cull a primitive early, which a host does in its own time. */
  "VOTE.VTG": (m, i) => m.requireStage("vertex", i),
} satisfies Record<string, Semantics>;
