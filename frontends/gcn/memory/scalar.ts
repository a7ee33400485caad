/** Scalar loads. They run whatever EXEC is, and ignore the two low bits of each part of their address. */
import type { Inst } from "../../../ir/instruction.ts";
import { access, Scope, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { NONE, NULL } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { bufferBase, bufferStride } from "./buffer.ts";
import { isCoherent } from "./transfer.ts";

function registerOffset(m: Machine, i: Instruction): Inst {
  return m.b.resize(i.soffset === NONE ? m.b.i32(0) : m.b.and(m.scalar(i.soffset), ~3), Type.i64);
}

/** Loads each dword of `dst`. `guard` says whether the one at an offset from `address` is there to be read. */
function loadWords(m: Machine, i: Instruction, address: Inst, offset: number, guard: (offset: number) => Inst): void {
  if (i.dst === NULL) return;
  const fromArguments = address.op === Op.arguments;
  const aux = fromArguments ? access(Space.constant, 4) : access(Space.global, 4, isCoherent(i));
  for (let word = 0; word < i.dstDwords; word++, offset += 4) {
    m.setScalar(i.dst + word, m.b.load(Type.i32, guard(offset), address, offset, aux));
  }
}

const load: Semantics = (m, i) => {
  const { b } = m;
  let base = m.scalar64(i.base), offset = i.offset & ~3;
  if (
    base.op === Op.add && base.a.op === Op.arguments && base.b.isConstant && base.b.aux === 0 && base.b.imm >>> 20 === 0
  ) {
    offset += base.b.imm & ~3;
    base = base.a;
  }
  const address = b.add(base.op === Op.arguments ? base : b.and(base, -4), registerOffset(m, i));
  loadWords(m, i, address, offset, () => b.fn.true);
};

/** The buffer's size is its records times its stride, a stride of 0 counting as 1. */
const bufferLoad: Semantics = (m, i) => {
  if (i.offset < 0) m.refuse("a scalar buffer load cannot have a negative offset");
  const { b } = m, start = registerOffset(m, i), stride = b.binary(Op.umax, bufferStride(m, i.base), 1);
  const size = b.mul(b.resize(m.scalar(i.base + 2), Type.i64), b.resize(stride, Type.i64));
  const address = b.add(b.and(bufferBase(m, i.base), -4), start);
  loadWords(m, i, address, i.offset & ~3, (offset) => b.ult(b.add(start, offset), size));
};

const acquire: Semantics = (m) => void m.b.nullary(Op.fence, Scope.device);
const prefetch: Semantics = () => {};

/** The semantics, by mnemonic. */
export const scalarMemory: Readonly<Record<string, Semantics>> = {
  ...Object.fromEntries(
    ["", "x2", "x4", "x8", "x16"].flatMap((width) => [
      [`s_load_dword${width}`, load],
      [`s_buffer_load_dword${width}`, bufferLoad],
    ]),
  ),
  s_dcache_inv: acquire,
  s_gl1_inv: acquire,
  s_atc_probe: prefetch,
  s_atc_probe_buffer: prefetch,
};
