/** Shuffles between the parts of a value, at one host shuffle for each part that a lane might be reading from. */
import type { KnownBits } from "../../ir/analyses/known_bits.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import type { LaneTable } from "./lane_tables.ts";
import type { Parts } from "./parts.ts";

/** A bit for each part. A value has at most 32. */
type PartSet = number;

/** The parts in which a guest lane can lie, going by its known bits. */
export function partsAllowedBy(parts: Parts, known: KnownBits, lane: Inst): PartSet {
  const { count, hostSize, waveSize } = parts, ones = known.ones(lane) & waveSize - hostSize, zeros = known.zeros(lane);
  let allowed = 0;
  for (let part = 0; part < count; part++) {
    if ((part * hostSize & zeros) === 0 && (part * hostSize & ones) === ones) allowed |= 1 << part;
  }
  return allowed;
}

/** Picks, among `sources`, the `take` of the part in which guest lane `lane` lies. */
function pick(parts: Parts, sources: PartSet, lane: Inst, take: (part: number) => Inst): Inst {
  const { b } = parts, tests: Inst[] = [];
  const among = (from: number, count: number): Inst | null => {
    if (count === 1) return sources >>> from & 1 ? take(from) : null;
    const half = count / 2, low = among(from, half), high = among(from + half, half);
    if (low === null || high === null || low === high) return low ?? high;
    return b.select(tests[half] ??= b.ne(b.and(lane, half * parts.hostSize), 0), high, low);
  };
  return among(0, parts.count)!;
}

/** `value` in a guest lane that the whole wave agrees on. The part is chosen first, so it takes one host shuffle. */
export function readLane(parts: Parts, value: Inst, lane: Inst): Inst {
  const { b, hostSize } = parts;
  const sources = lane.isConstant ? 1 << (lane.imm & parts.waveSize - 1) / hostSize : -1;
  return b.binary(Op.shuffle, pick(parts, sources, lane, (part) => parts.get(value, part)), b.and(lane, hostSize - 1));
}

/** One part of a shuffle of `value`, in which each lane reads guest lane `lane`, somewhere in `sources`. */
export function gather(parts: Parts, value: Inst, lane: Inst, sources: PartSet): Inst {
  return pick(parts, sources, lane, (part) => parts.b.binary(Op.shuffle, parts.get(value, part).current, lane));
}

/** One part of a shuffle whose pattern is known. A lane that reads a thread of its own needs no host shuffle. */
export function permute(parts: Parts, value: Inst, lane: Inst, pattern: LaneTable, part: number): Inst {
  const { hostSize, waveSize } = parts;
  let sources = 0, crossesLanes = false;
  for (let own = 0; own < hostSize; own++) {
    const source = pattern[2 * (part * hostSize + own)] & waveSize - 1;
    sources |= 1 << source / hostSize;
    crossesLanes ||= source % hostSize !== own;
  }
  return crossesLanes
    ? gather(parts, value, lane, sources)
    : pick(parts, sources, lane, (from) => parts.get(value, from));
}
