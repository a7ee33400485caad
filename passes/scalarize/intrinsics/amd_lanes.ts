/** AMDGPU's cross-lane intrinsics. A lane that is not here has no values, so fetching from one gives zero. */
import {
  countHigh,
  countLow,
  dppLane,
  isEnabled,
  isInRow,
  pickedLane,
  sendersOf,
  swizzled,
} from "../../../ir/formulas/amd_lanes.ts";
import { quadMask, quads, replicateBits } from "../../../ir/formulas/quads.ts";
import { General } from "../../../ir/general/ops.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import type { Pieces } from "../pieces.ts";
import {
  binary,
  type Call,
  compared,
  type Formula,
  identity,
  predicatesOf,
  type Row,
  type Rows,
  scalar,
} from "./row.ts";
import { foldLanes, fromLane, hasLane, isHere, reduceLanes, reductionRows, wordwise } from "./waves.ts";

/** The ballot, at the width of the result. */
const ballotOf = (c: Call, predicate: Inst): Inst => c.b.resize(c.b.ballot(predicate, c.waveSize), c.element);

/** LLVM's numbers for the predicates: those of `fcmp` from 0, and those of `icmp` from 32. */
const compareLanes = (op: OpInfo, first: number): Row => (c) => {
  const predicate = predicatesOf(op)[c.immediate(2) - first];
  return [ballotOf(c, compared(c, op, predicate, c.value(0), c.value(1)))];
};

/** Reads argument `index` in another lane. Where that is missing, the result is zero if `bounded`, else argument 0. */
function fetchOrKeep(c: Call, index: number, lane: Inst, exists: Inst, bounded: boolean, enabled: Inst): Pieces {
  const { b } = c, written = bounded ? enabled : b.and(enabled, b.and(exists, isHere(c, lane)));
  const move = (word: Inst, old: Inst): Inst =>
    b.select(written, b.select(bounded ? exists : b.fn.true, b.binary(Op.shuffle, word, lane), 0), old);
  return wordwise(c, index, move, 0);
}

const dpp = (index: number): Row => (c) => {
  const control = c.immediate(index + 1), enabled = isEnabled(c, c.immediate(index + 2), c.immediate(index + 3));
  return fetchOrKeep(c, index, dppLane(c, control), isInRow(c, control), c.immediate(index + 4) !== 0, enabled);
};

/** Each lane picks a lane of its own row, or of the other row of its 32: by a table, or by a value of its own. */
const permuteRow = (c: Call): Pieces => {
  const { b } = c, own = c.has("var"), flags = own ? 3 : 4, across = c.has("permlanex16") ? 16 : 0;
  const lane = own ? b.or(b.and(c.laneId(), -16), b.and(c.scalar(2), 15)) : pickedLane(c, 4, c.scalar(2), c.scalar(3));
  return fetchOrKeep(
    c,
    1,
    b.xor(lane, across),
    b.fn.true,
    (c.immediate(flags) | c.immediate(flags + 1)) !== 0,
    b.fn.true,
  );
};

/** Swaps the odd groups of the first value with the even groups of the second. */
const swapGroups = (size: number): Row => (c) => {
  const { b } = c, odd = b.ne(b.and(c.laneId(), size), 0), partner = b.xor(c.laneId(), size);
  if (size >= c.waveSize) c.refuse("it needs a wave of 64");
  const moves = c.immediate(2) | c.immediate(3) ? b.fn.true : isHere(c, partner), [x, y] = [c.scalar(0), c.scalar(1)];
  const received = b.binary(Op.shuffle, b.select(odd, x, y), partner);
  return [b.select(b.and(moves, odd), received, x), b.select(b.and(moves, b.not(odd)), received, y)];
};

/** The bits of the lane number that a permute can change. In gfx10 and gfx11 each half of a wave of 64 is on its own. */
const permuteBits = (c: Call): number => c.waveSize === 64 && !/^gfx1[01](\d.$|-)/.test(c.processor) ? 6 : 5;

/** The lane of this lane's group that has these low bits. */
function laneInGroup(c: Call, bits: number, place: Inst): Inst {
  const { b } = c, size = 1 << bits, low = b.and(place, size - 1);
  return size === c.waveSize ? low : b.or(b.and(c.laneId(), -size), low);
}

/** Each lane sends to the lane that it names, and the highest sender wins. */
const push: Formula = (c, address, x) => {
  const { b } = c, bits = permuteBits(c), last = (1 << bits) - 1;
  const senders = sendersOf(c, b.lshr(address, 2), bits, (predicate) => {
    const all = b.ballot(predicate, c.waveSize);
    return 1 << bits === c.waveSize ? all : b.low(b.lshr(all, b.and(c.laneId(), 32)));
  });
  return b.select(
    b.eq(senders, 0),
    0,
    b.binary(Op.shuffle, x, laneInGroup(c, bits, b.xor(b.unary(Op.clz, senders), last))),
  );
};

/** In the order of the lanes, as LLVM's own loop does it. */
const reduceFloats = (op: OpInfo, initial: number): Row =>
  scalar((c, x) => foldLanes(c, 0, c.b.constant(x.type, initial), (sum, next) => binary(op)(c, sum, next)));

/** The rows of this family. */
export const amdLaneRows: Rows = {
  ballot: scalar(ballotOf),
  icmp: compareLanes(General.icmp, 32),
  fcmp: compareLanes(General.fcmp, 0),
  "inverse.ballot": scalar((c, mask) => hasLane(c.b, mask, c.laneId())),
  "mbcnt.lo": scalar(countLow),
  "mbcnt.hi": scalar(countHigh),
  "s.wqm": scalar(({ b }, x) => b.mul(quads(b, x), 15)),
  "s.quadmask": scalar(({ b }, x) => quadMask(b, x)),
  "s.bitreplicate": scalar(({ b }, x) => replicateBits(b, x)),
  "wqm.vote": scalar((c, x) => c.b.ne(c.b.and(c.b.lshr(c.b.ballot(x, c.waveSize), c.b.and(c.laneId(), -4)), 15), 0)),

  readfirstlane: (c) => wordwise(c, 0, (word) => c.b.unary(Op.first, word)),
  "{readlane,wave.shuffle}": (c) => fromLane(c, 0, c.scalar(1)),
  writelane(c) {
    const { b } = c, chosen = b.eq(c.laneId(), b.and(c.scalar(1), c.waveSize - 1));
    return wordwise(c, 0, (word, old) => b.select(chosen, word, old), 2);
  },
  "mov.dpp": dpp(0),
  "update.dpp": dpp(1),
  "mov.dpp8": (c) => fromLane(c, 0, pickedLane(c, 3, c.b.i32(c.immediate(1)))),
  "{permlane16,permlanex16}{,.var}": permuteRow,
  permlane64: (c) => c.waveSize === 64 ? fromLane(c, 0, c.b.xor(c.laneId(), 32)) : identity(c),
  "permlane16.swap": swapGroups(16),
  "permlane32.swap": swapGroups(32),
  "ds.swizzle": (c) => fromLane(c, 0, laneInGroup(c, 5, swizzled(c.b, c.laneId(), c.immediate(1) & 0xffff))),
  "ds.bpermute{,.fi.b32}": (c) => fromLane(c, 1, laneInGroup(c, permuteBits(c), c.b.lshr(c.scalar(0), 2))),
  "ds.permute": scalar(push),

  ...reductionRows("wave.reduce."),
  "wave.reduce.sub": scalar((c, x) => c.b.sub(c.b.constant(x.type, 0), reduceLanes(c, "add"))),
  "wave.reduce.fadd": reduceFloats(Op.fadd, -0),
  "wave.reduce.fsub": reduceFloats(Op.fsub, 0),
  "wave.reduce.fmin": reduceFloats(Op.fmin, NaN),
  "wave.reduce.fmax": reduceFloats(Op.fmax, NaN),
};
