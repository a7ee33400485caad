/**
 * Seeded kernels of nothing but accesses: every space, width, alignment, guard and atomic update. Each thread has a
 * slot of an odd size in each memory, so neighbouring lanes share words and start at every alignment.
 */
import { decodeLaunch } from "../../../executors/launch.ts";
import { updates } from "../../../ir/atomics.ts";
import { Builder } from "../../../ir/builder.ts";
import { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { kernel } from "../../../ir/kernel.ts";
import { access, addressType, Aperture, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, isFloat, Type } from "../../../ir/types.ts";
import type { RandomProgram } from "../../programs.ts";
import { Random } from "../../random.ts";

const { i8, i16, i32, i64, f16, f32, f64 } = Type;
const threads = 16, slotBytes = 51, spaces = [Space.global, Space.shared, Space.private];

/** The kernel leaves its slots, and a hash of all that it read, in its buffers. */
export function accessProgram(seed: number, statements = 12): RandomProgram {
  const random = new Random(seed), fields = [0, 8].map((offset) => ({ offset, bytes: 8, holds: "buffer" as const }));
  const memory = { sharedBytes: threads * slotBytes, privateBytes: 56, argumentBytes: 16, arguments: fields };
  const fn = new Fn("accesses", kernel(memory)), b = new Builder(fn).atEnd(fn.addBlock()), wide = random.chance(0.4);
  const [scratch, output] = [0, 8].map((offset) =>
    b.load(i64, fn.true, b.nullary(Op.arguments), offset, access(Space.constant, 8))
  );
  const thread = b.nullary(Op.threadIndex),
    start = b.mul(thread, slotBytes),
    global = b.add(scratch, b.resize(start, i64));
  const own = b.and(thread, 3), lot = b.binary(Op.urem, thread, 3);
  const generic = b.select(
    b.eq(lot, 0),
    global,
    b.select(b.eq(lot, 1), b.pack(start, Aperture.shared), b.pack(own, Aperture.private)),
  );
  const slots: Record<Space, Inst> = [global, global, start, own, generic];
  let hash = b.mul(b.add(thread, seed), 0x9e3779b1), guard = fn.true;

  const absorb = (value: Inst) => {
    const bits = b.resize(b.bitcast(value, intType(bitWidth(value.type))), i64);
    hash = b.mul(b.xor(b.add(b.lshr(hash, 7), b.low(bits)), b.add(b.mul(b.high(bits), 3), hash)), 0x85ebca6b);
  };
  const anyValue = (type: Type) =>
    b.bitcast(b.resize(b.pack(hash, b.mul(hash, random.word())), intType(bitWidth(type))), type);
  /** Few enough values that comparisons go both ways, and float sums are exact. */
  const smallValue = (type: Type) => {
    const small = b.sub(b.and(b.lshr(hash, random.below(30)), 3), 1);
    return isFloat(type) ? b.emit(Op.stof, type, small) : b.resize(small, type, true);
  };
  /** Up to 7 bytes into the slot, and a wild address where the guard is false. */
  const addressIn = (space: Space, alignment: number) => {
    const address = b.and(b.add(slots[space], alignment - 1), -alignment);
    return random.chance(0.5) ? address : b.add(address, b.select(guard, b.constant(addressType(space), 0), 0x3fffff1));
  };
  /** Visits the thread's shared and private slot, eight bytes at a time. */
  const eachLong = (visit: (space: Space, offset: number) => void) => {
    for (const space of spaces.slice(1)) for (let offset = 0; offset < 48; offset += 8) visit(space, offset);
  };

  for (const space of spaces.slice(1)) b.store(fn.true, slots[space], slotBytes - 4, hash, access(space, 1));
  eachLong((space, offset) => b.store(fn.true, slots[space], offset, anyValue(i64), access(space, 1)));
  for (let i = 0; i < statements; i++) {
    b.origin = i;
    if (random.chance(0.5)) {
      guard = random.pick([fn.true, fn.false, b.slt(hash, 0), b.slt(hash, 0), b.ult(hash, 0xe0000000)]);
    }
    const space = random.pick([...spaces, Space.generic]), kind = random.pick([Op.load, Op.store, Op.atomic]);
    if (kind === Op.atomic) {
      const update = random.pick(updates),
        long = (wide || space === Space.global || space === Space.private) && random.chance(0.5) && !update.packed;
      const type = update.float ? (long ? f64 : f32) : long ? i64 : i32, bytes = bitWidth(type) / 8;
      const address = addressIn(space, bytes),
        offset = bytes * random.below(4),
        small = update.float || random.chance(0.5);
      const value = small ? smallValue : anyValue;
      if (small) b.store(guard, address, offset, value(type), access(space, bytes));
      absorb(
        b.atomic(
          update,
          space,
          guard,
          address,
          offset,
          value(type),
          update.op === Op.atomic2 ? value(type) : undefined,
        ),
      );
      continue;
    }
    const type = random.pick([i8, i16, i32, i32, i64, f16, f32, f64]), bytes = bitWidth(type) / 8;
    const alignment = random.pick([1, 1, 2, 4, 8]),
      address = addressIn(space, alignment),
      volatile = random.chance(0.2);
    for (let left = 1 + random.below(4), offset = random.below(8) & -alignment; left > 0; left--, offset += bytes) {
      const aux = access(space, random.chance(0.3) ? 1 : (alignment | offset) & -(alignment | offset), volatile);
      if (kind === Op.load) absorb(b.create(Op.load, type, guard, address, null, null, offset, aux));
      else b.create(Op.store, Type.void, guard, address, anyValue(type), null, offset, aux);
    }
  }
  eachLong((space, offset) => absorb(b.load(i64, fn.true, slots[space], offset, access(space, 1))));
  b.store(fn.true, b.add(output, b.resize(b.shl(thread, 2), i64)), 0, hash, access(Space.global, 4));
  b.return();
  const args = [{ type: "u8[]", length: threads * slotBytes, fill: "iota" }, { type: "u32[]", length: threads }];
  return {
    module: { functions: [fn], data: null, origins: () => null },
    launch: decodeLaunch({ grid: [1], block: [threads], args }),
  };
}
