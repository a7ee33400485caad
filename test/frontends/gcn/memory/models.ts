/** AMD's pseudocode for the instructions that move data, on the bytes of one lane's registers and memory. */
import { addSmallFloats } from "../../../ir/small_sums.ts";

const read = (bytes, at, count) => bytes.slice(at, at + count).reduceRight((x, byte) => x << 8n | BigInt(byte), 0n);

function write(bytes, at, count, value) {
  for (let k = 0; k < count; k++) bytes[at + k] = Number(value >> BigInt(8 * k) & 255n);
}

function toFloat(bits, n) {
  const { buffer } = BigUint64Array.of(bits);
  return n === 32 ? new Float32Array(buffer)[0] : new Float64Array(buffer)[0];
}

const packedSum = (fraction) => (m, a) =>
  [0n, 16n].reduce((all, at) => {
    const [x, y] = [m, a].map((word) => Number(word >> at & 0xffffn));
    return all | BigInt(addSmallFloats(x, y, fraction)) << at;
  }, 0n);

/** The new contents of memory, from the old ones `m`, the operands `a` and `b`, and the width. */
const updates = {
  swap: (_, a) => a,
  add: (m, a) => m + a,
  sub: (m, a) => m - a,
  rsub: (m, a) => a - m,
  csub: (m, a) => m < a ? 0n : m - a,
  inc: (m, a) => m >= a ? 0n : m + 1n,
  dec: (m, a) => m === 0n || m > a ? a : m - 1n,
  and: (m, a) => m & a,
  or: (m, a) => m | a,
  xor: (m, a) => m ^ a,
  umin: (m, a) => a < m ? a : m,
  umax: (m, a) => a > m ? a : m,
  smin: (m, a, _, n) => BigInt.asIntN(n, a) < BigInt.asIntN(n, m) ? a : m,
  smax: (m, a, _, n) => BigInt.asIntN(n, a) > BigInt.asIntN(n, m) ? a : m,
  fmin: (m, a, _, n) => toFloat(a, n) < toFloat(m, n) ? a : m,
  fmax: (m, a, _, n) => toFloat(a, n) > toFloat(m, n) ? a : m,
  fadd: (m, a, _, n) => {
    const sum = (n === 32 ? Float32Array : Float64Array).of(toFloat(m, n) + toFloat(a, n));
    return read([...new Uint8Array(sum.buffer)], 0, n / 8);
  },
  pk_add_f16: packedSum(10),
  pk_add_bf16: packedSum(7),
  cond_sub: (m, a) => m >= a ? m - a : m,
  mskor: (m, a, b) => m & ~a | b,
  wrap: (m, a, b) => m >= a ? m - a : m + b,
  cmpswap: (m, a, b) => m === b ? a : m,
  fcmpswap: (m, a, b, n) => toFloat(m, n) === toFloat(b, n) ? a : m,
  cmpst: (m, a, b) => m === a ? b : m,
  fcmpst: (m, a, b, n) => toFloat(m, n) === toFloat(a, n) ? b : m,
};

const sizes = { byte: 1, short: 2, dword: 4, dwordx2: 8, dwordx3: 12, dwordx4: 16, dwordx8: 32, dwordx16: 64 };
const synonyms = { wrxchg: "swap", write: "swap", cmpstore: "cmpswap", sub_clamp: "csub" };

/** What a meaning does, if it is a plain load, store or atomic. A `src2` form has the kind `fromMemory`. */
export function describeAccess(name) {
  const half = name.endsWith("_d16_hi") ? 2 : name.endsWith("_d16") ? 0 : null;
  let match = /^(?:s_)?[a-z]+_(load|store)_([us]?)(byte|short|dword(?:x\d+)?)(_d16.*)?$/.exec(name);
  if (match) return { kind: match[1], bytes: sizes[match[3]], signed: match[2] === "s", half };
  match = /^ds_(read|write)_([biu])(\d+)/.exec(name);
  if (match) {
    return { kind: match[1] === "read" ? "load" : "store", bytes: match[3] / 8, signed: match[2] === "i", half };
  }
  match = /_(pk_add)(?:_rtn)?(_b?f16)$/.exec(name);
  if (match) return { kind: "atomic", bytes: 4, update: updates[match[1] + match[2]] };
  match = /_atomic_([a-z]+)(_x2)?$/.exec(name);
  if (match) return { kind: "atomic", bytes: match[2] ? 8 : 4, update: updates[match[1]] };
  match = /^(?:ds|[a-z]+_atomic)_([a-z_]+?)(_rtn|_src2)?_([biuf])(32|64)$/.exec(name);
  if (!match) return undefined;
  const [, operation, form, letter, bits] = match;
  const prefix = letter === "f" ? "f" : /min|max/.test(operation) ? letter.replace("i", "s") : "";
  const update = updates[prefix + (synonyms[operation] ?? operation)];
  return update && { kind: form === "_src2" ? "fromMemory" : "atomic", bytes: bits / 8, update };
}

/** Does an access at byte `at` of `memory`. `data` and `result` are the bytes of its registers. */
export function perform({ kind, bytes, signed, half, update }, memory, at, data, result) {
  const old = read(memory, at, bytes), bits = 8 * bytes;
  if (kind === "store") return write(memory, at, bytes, read(data, half ?? 0, bytes));
  if (kind === "atomic") write(memory, at, bytes, update(old, read(data, 0, bytes), read(data, bytes, bytes), bits));
  write(result, half ?? 0, typeof half === "number" ? 2 : Math.max(bytes, 4), signed ? BigInt.asIntN(bits, old) : old);
}

/** The bytes of some words. */
export const bytesOf = (words) => [...new Uint8Array(Uint32Array.from(words).buffer)];

/** The words of some bytes. */
export const wordsOf = (bytes) => [...new Uint32Array(Uint8Array.from(bytes).buffer)];
