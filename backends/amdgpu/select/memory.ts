/** Loads and stores, a bundle at a time. */
import type { Inst } from "../../../ir/instruction.ts";
import { isVolatile, Space, spaceOf } from "../../../ir/memory.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { CacheScope, Flag } from "../../../isa/amd/instruction.ts";
import { Drain, type MachineInst } from "../mir/instruction.ts";
import { File, part } from "../mir/operand.ts";
import { fitsShared, setGlobalAddress, setPrivateAddress, setScalarAddress, setSharedAddress } from "./addresses.ts";
import { isConstant } from "./builder.ts";
import type { Bundle } from "./bundles.ts";
import { scalarLoads } from "./entry.ts";
import { drain } from "./ordering.ts";
import { Fact, type Selector } from "./selector.ts";
import { extract } from "./words.ts";

/** The meanings of a family's instructions, by the bytes that they move. */
interface Family {
  readonly loads: Readonly<Record<number, string>>;
  readonly signedLoads: Readonly<Record<number, string>>;
  readonly stores: Readonly<Record<number, string>>;
}

function named(prefix: string, suffixes: string): Record<number, string> {
  const sizes = [1, 2, 4, 8, 12, 16];
  return Object.fromEntries(suffixes.split(" ").map((suffix, i) => [sizes[i], prefix + suffix]));
}

function flatFamily(prefix: string): Family {
  const dwords = "dword dwordx2 dwordx3 dwordx4";
  return {
    loads: named(`${prefix}_load_`, `ubyte ushort ${dwords}`),
    signedLoads: named(`${prefix}_load_`, "sbyte sshort"),
    stores: named(`${prefix}_store_`, `byte short ${dwords}`),
  };
}

const global = flatFamily("global"), flat = flatFamily("flat"), scratch = flatFamily("scratch");
const shared: Family = {
  loads: named("ds_read_", "u8 u16 b32 b64 b96 b128"),
  signedLoads: named("ds_read_", "i8 i16"),
  stores: named("ds_write_", "b8 b16 b32 b64 b96 b128"),
};

function paired(s: Selector, { bytes, stride, anchor: { access } }: Bundle, offset: number): MachineInst {
  const half = bytes / 2, far = stride >= 256 * half, unit = far ? 64 * half : half;
  const inst = s.make(`ds_${access.op === Op.load ? "read" : "write"}2${far ? "st64" : ""}_b${8 * half}`);
  const fits = (held: number): boolean => held >= 0 && held % unit === 0 && held + stride < 256 * unit;
  inst.offset = setSharedAddress(s, inst, access.b, offset, fits) / unit;
  inst.offset1 = inst.offset + stride / unit;
  return inst;
}

/** The instruction for a bundle, with its address. It is in no list yet. */
function instructionFor(s: Selector, bundle: Bundle, signed: boolean): MachineInst {
  const { members, bytes, anchor } = bundle, { access } = anchor, space = spaceOf(access.aux);
  const offset = access.imm + members[0].offset - anchor.offset | 0;
  if (bundle.stride !== 0) return paired(s, bundle, offset);
  if (bundle.isScalar) {
    const load = s.make(scalarLoads[Math.ceil(bytes / 4)]!);
    setScalarAddress(s, load, access.b, offset);
    return load;
  }
  const family = space === Space.shared ? shared : space === Space.private ? scratch : s.usesFlat ? flat : global;
  const inst = s.make((access.op === Op.store ? family.stores : signed ? family.signedLoads : family.loads)[bytes]);
  if (family === shared) inst.offset = setSharedAddress(s, inst, access.b, offset, fitsShared);
  else if (family === scratch) setPrivateAddress(s, inst, access.b, offset);
  else setGlobalAddress(s, inst, access.b, offset);
  return inst;
}

/** Appends an access. A volatile one to global memory passes the caches by, and is complete before the next. */
function issue(s: Selector, inst: MachineInst, { op, aux }: Inst): void {
  s.list.push(inst);
  if (!isVolatile(aux)) return;
  const isGlobal = spaceOf(aux) !== Space.shared && spaceOf(aux) !== Space.private;
  if (isGlobal && s.major >= 12) inst.scope = CacheScope.SYS;
  else if (isGlobal && op === Op.load) inst.flags |= s.major === 10 ? Flag.GLC | Flag.DLC : Flag.GLC;
  drain(s, !isGlobal ? 0 : op === Op.load ? Drain.loads : Drain.stores);
}

const signedUsers: readonly OpInfo[] = [Op.sext, Op.slt, Op.sle, Op.smin, Op.smax, Op.ashr, Op.stof];

/** Whether a narrow value had better be widened with its sign. */
function wantsSign(s: Selector, value: Inst): boolean {
  return s.useCount(value) > 0 && signedUsers.includes(s.uses.users[s.uses.start[value.id]].op);
}

const factOf = (signed: boolean): number => signed ? Fact.signExtended : Fact.zeroExtended;

/** Does a bundle of loads, and defines them all. */
export function selectLoads(s: Selector, bundle: Bundle): void {
  const { members, isScalar, anchor: { access } } = bundle, isNarrow = bundle.bytes < 4 && !isScalar;
  const signed = isNarrow && wantsSign(s, access), inst = instructionFor(s, bundle, signed);
  const result = s.defineResult(inst, isScalar ? File.scalar : File.vector);
  issue(s, inst, access);
  if (isNarrow) return s.define(access, result, factOf(signed));
  let at = 0;
  for (const { access: load, bytes } of members) {
    if (bytes >= 4) s.defineIn(load, part(result, at >> 2, bytes >> 2));
    else if (at % 4 === 0) s.define(load, part(result, at >> 2));
    else {
      const sign = wantsSign(s, load);
      s.define(load, extract(s, part(result, at >> 2), 8 * (at & 3), 8 * bytes, sign), factOf(sign));
    }
    at += bytes;
  }
}

/** A word's first `at` bytes, followed by the low bytes of another. */
function appendBytes(s: Selector, word: number, at: number, more: number): number {
  const kept = (1 << 8 * at) - 1;
  if (isConstant(word) && isConstant(more)) return s.constant(s.bitsOf(word) & kept | s.bitsOf(more) << 8 * at);
  return s.vector("v_perm_b32", more, word, s.constant(0x03020100 & kept | 0x07060504 << 8 * at));
}

/** Does a bundle of stores. */
export function selectStores(s: Selector, bundle: Bundle): void {
  const words: number[] = [];
  let at = 0;
  for (const { access: { c: value }, bytes } of bundle.members) {
    words.push(at % 4 === 0 ? s.low(value) : appendBytes(s, words.pop()!, at & 3, s.low(value)));
    if (bytes === 8) words.push(s.high(value));
    at += bytes;
  }
  const inst = instructionFor(s, bundle, false);
  if (bundle.stride !== 0) inst.data1 = s.vectorTuple(words.splice(words.length / 2));
  inst.data = s.vectorTuple(words);
  issue(s, inst, bundle.anchor.access);
}
