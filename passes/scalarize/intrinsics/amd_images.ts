/** AMDGPU's image intrinsics. A name has the operation, what its address holds besides the coordinates, and the dimension. */
import { type AmdCall, AmdFlag, callAmd, isAmdName } from "../../../ir/graphics/amd/calls.ts";
import { channelsOf } from "../../../ir/graphics/amd/image_use.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { bitWidth } from "../../../ir/types.ts";
import { regroup } from "../bits.ts";
import type { Pieces } from "../pieces.ts";
import { channelsIn, descriptorOf, fromWords, loadedType, wordCount, wordsOf } from "./amd_words.ts";
import type { Call, Row, Rows } from "./row.ts";

/** By the hardware's `dim`: the name, the coordinates, and how many of those have gradients. */
const dimensions: readonly (readonly [name: string, coordinates: number, axes: number])[] = [
  ["1d", 1, 1],
  ["2d", 2, 2],
  ["3d", 3, 3],
  ["cube", 3, 2],
  ["1darray", 2, 1],
  ["2darray", 3, 2],
  ["2dmsaa", 3, 2],
  ["2darraymsaa", 4, 2],
];

const renamed: Readonly<Record<string, string | undefined>> = {
  getlod: "get_lod",
  getresinfo: "get_resinfo",
  "atomic.add.flt": "atomic_add_f32",
  "atomic.min.flt": "atomic_fmin",
  "atomic.max.flt": "atomic_fmax",
};

/** Reads one call's arguments in order. */
class ImageCall {
  private next = 0;
  private flags = 0;
  private readonly address: Inst[] = [];
  private parts: string[];

  constructor(private readonly c: Call, operation: string, private readonly dim: number) {
    this.parts = (renamed[operation] ?? operation).split(/[._]/);
  }

  private has(...words: string[]): boolean {
    return words.some((word) => this.parts.includes(word));
  }

  private take(count: number): Inst[] {
    return Array.from({ length: count }, () => this.c.scalar(this.next++));
  }

  /** Appends addresses, in pairs if they have 16 bits, and says whether they do. */
  private append(values: readonly Inst[]): boolean {
    const { c, c: { b } } = this, bits = bitWidth(values[0].type);
    if (bits !== 16 && bits !== 32 || values.some(({ type }) => bitWidth(type) !== bits)) {
      c.refuse("its coordinates must all have 16 bits, or all 32");
    }
    const words = new Array(Math.ceil(values.length * bits / 32)).fill(32);
    this.address.push(...regroup(b, values, values.map(() => bits), words));
    return bits === 16;
  }

  private readAddress(): void {
    const [, coordinates, axes] = dimensions[this.dim], halves: boolean[] = [];
    for (const extra of ["o", "b", "c"].filter((word) => this.has(word))) {
      const isHalf = this.append(this.take(1));
      if (extra === "b") halves.push(isHalf);
      else if (isHalf) this.c.refuse("its offset and its depth must have 32 bits");
    }
    if (this.has("d", "cd") && [this.append(this.take(axes)), this.append(this.take(axes))][0]) {
      this.flags |= AmdFlag.g16;
    }
    const body = this.take(this.has("resinfo") ? 1 : coordinates + +this.has("l", "cl", "mip"));
    if (this.has("l", "mip") && body.at(-1)!.isZero) {
      this.parts = this.parts.flatMap((word) => word === "l" ? ["lz"] : word === "mip" ? [] : [word]);
      body.pop();
    }
    const a16 = this.append(body);
    if (halves.includes(!a16)) this.c.refuse("its bias must have as many bits as its coordinates");
    if (a16) this.flags |= AmdFlag.a16;
  }

  /** Reads all that follows the data and the `dmask`. */
  private readRest(): Partial<AmdCall> & Pick<AmdCall, "name" | "flags"> {
    const { c, dim, address } = this, samples = this.has("sample", "gather4", "lod");
    if (dim >= 6 && (samples || this.has("mip"))) c.refuse("a multisampled image has no sampler and no levels");
    this.readAddress();
    const descriptor = descriptorOf(c, this.next++, 8, 4), sampler = samples ? descriptorOf(c, this.next++, 4) : [];
    if (samples && c.immediate(this.next++) !== 0) this.flags |= AmdFlag.unnormalized;
    const status = c.immediate(this.next++), detail = c.immediate(this.next++), name = `image_${this.parts.join("_")}`;
    if (this.next !== c.count || status & ~3 || !isAmdName(name)) {
      c.refuse("the call's arguments are not the intrinsic's");
    }
    const flags = this.flags | (status & 1 ? AmdFlag.tfe : 0) | (status & 2 ? AmdFlag.lwe : 0);
    return { name, flags, field: dim, detail, generation: c.cx.namedGeneration, descriptor, sampler, address };
  }

  /** The `dmask`, with at most so many channels. */
  private readMask(most: number): number {
    return channelsOf(this.c.immediate(this.next++)).slice(0, most).reduce((mask, channel) => mask | 1 << channel, 0);
  }

  load(): Pieces {
    const { c } = this, [type, hasStatus] = loadedType(c), { count, flags } = channelsIn(c, type);
    const gathers = this.has("gather4", "msaa"),
      dmask = this.readMask(gathers ? 4 : count) || +hasStatus,
      call = this.readRest();
    if (hasStatus !== ((call.flags & (AmdFlag.tfe | AmdFlag.lwe)) !== 0)) {
      c.refuse("it gives a status exactly when it is asked for one");
    }
    if (dmask === 0) return fromWords(c, [], type);
    if (gathers && dmask & dmask - 1) c.refuse("the `dmask` must have exactly one channel");
    const length = wordCount(gathers ? 4 : channelsOf(dmask).length, flags);
    const words = callAmd(c.b, { ...call, flags: call.flags | flags, dmask, results: length + +hasStatus });
    return [...fromWords(c, words.slice(0, length), type), ...words.slice(length)];
  }

  private write(data: Inst[], dmask: number, flags: number, results: number): Inst[] {
    const call = this.readRest();
    if (call.flags & (AmdFlag.tfe | AmdFlag.lwe)) this.c.refuse("only a read gives a status");
    return callAmd(this.c.b, { ...call, flags: call.flags | flags, dmask, results, data });
  }

  store(): Pieces {
    const { c } = this, { count, flags } = channelsIn(c, c.value(0).type), words = wordsOf(c, this.next++);
    const dmask = this.readMask(count);
    return this.write(words.slice(0, wordCount(Math.max(channelsOf(dmask).length, 1), flags)), dmask, flags, 0);
  }

  update(): Pieces {
    const { c } = this,
      value = wordsOf(c, this.next++),
      data = [...value, ...this.has("cmpswap") ? wordsOf(c, this.next++) : []];
    if (value.length > 2 || c.value(0).type !== c.inst.type) c.refuse("the call's types are not the intrinsic's");
    return fromWords(c, this.write(data, (1 << data.length) - 1, 0, value.length), c.inst.type);
  }
}

const levels = ",.cl,.l,.b,.b.cl,.lz";
const operations = [
  `sample{,.c}{${levels},.d,.d.cl,.cd,.cd.cl}{,.o}`,
  `gather4{,.c}{${levels}}{,.o}`,
  "load{,.mip}{,.pck,.pck.sgn}",
  "store{,.mip}{,.pck}",
  "{getlod,getresinfo,msaa.load}",
  "atomic.{swap,cmpswap,add,sub,smin,umin,smax,umax,and,or,xor,inc,dec,fmin,fmax}",
  "atomic.{add.flt,min.flt,max.flt,pk.add.f16,pk.add.bf16}",
];

const lower = (dim: number): Row => (c) => {
  const operation = c.name.slice("llvm.amdgcn.image.".length).split(`.${dimensions[dim][0]}`)[0];
  const call = new ImageCall(c, operation, dim);
  return operation.startsWith("atomic") ? call.update() : operation.startsWith("store") ? call.store() : call.load();
};

/** The rows of this family. */
export const amdImageRows: Rows = Object.fromEntries(
  dimensions.flatMap(([name], dim) => operations.map((operation) => [`${operation}.${name}`, lower(dim)])),
);
