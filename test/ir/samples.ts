/** Modules for the tests of the stored forms, and a way to compare modules that uses neither form. */
import { updates } from "../../ir/atomics.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { randomProgram } from "../programs.ts";

/** Every part of the syntax, and every op that has no evaluator, just as `printModule` spells them. */
export const everything = `data size=128 {
  segment offset=0 size=64
    bytes 000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f
    bytes ff
  segment offset=64 size=32 writable
  relocation offset=8 target=64
}

kernel @all waveSize=64 padding=64 threadsPerLane=2 sharedBytes=256 privateBytes=16 argumentBytes=32 block=8,4,2 lockstep {
  argument buffer offset=0 bytes=8
  argument groupSize.x offset=8 bytes=2
  argument constant offset=16 bytes=8 value=1099511627776
^0:
  %0 = arguments                                         at "+0x0" "s_load_dwordx2 s[0:1], s[4:5], null"
  %1: i64 = load constant %0                             at "+0x0" "s_load_dwordx2 s[0:1], s[4:5], null"
  %2 = data                                              at "a \\"b\\"" "; é\\n"
  %3 = groupId x
  %4 = groupCount y
  %5 = groupSize z
  %6 = threadIndex
  %7 = threadId y
  %8 = threadLive
  %9 = laneId
  jump ^2
^1:
  %10: i32 = add %13, -1
  %11 = ult %10, 0x12345
  branch %11, ^2, ^3
^2:
  %12: f32 = phi [undef, ^0], [-0.0, ^1]
  %13: i32 = phi [%9, ^0], [%10, ^1]
  jump ^1
^3:
  %14 = ballot %8
  %15 = any true
  %16 = first %9
  %17 = shuffle %9, 3
  %18 = fma %12, 0.1, nan flush=operands
  %19: f16 = fconvert 1e+100:f64 flush=both
  %20: i8 = select %8, 1, -128
  %21 = eq 1:i64, 0x100000000:i64
  %22: f64 = load generic %1 - 2147483648 align=16 volatile if %8
  store private 4 + 8, 0x7fc00001:f32 align=1 if false
  %23 = atomic fmin shared 0, %12 if %8
  %24: i64 = atomic2 compareExchange global %2 + 64, 1, 2 volatile
  fence device
  barrier
  waveSync
  trap if %21
  demote
  %25 = call @"odd name\\n"(%20, inf)
  call @outside()
  return
}

function @"odd name\\n"(%0: i8, %1: f64) -> i1 {
^0:
  %2: i64 = ballot true
  %3 = slot 24 align=8
  return false
}

function @outside()

function @unused(i32, f16) -> i64

kernel @plain maxThreads=64 {
^0:
  return
}

kernel @shade argumentBytes=16 stage=fragment types=float,uint earlyTests dualSource {
  resources {
    value 0 userData imm=2
    value 1 constant
    value 2 pack of=0,1 bits=64
    value 3 load of=2 imm=-16
    image 0 2dArray float compared words=3,0
    image 1 buffer uint storage slot=0,3
    image 2 2d float sampled
    sampler 0 words=3 compares
    buffer 0 words=0,1 slot=1,0 address=2 bytes=3 written
    field bufferAddress 0 offset=8
    assume 3 mask=0xf0000000 equals=0xd0000000
  }
^0:
  %0 = input 31.w perspective.centroid
  %1 = inputAt 0.x linear 0.25, %0
  %2 = barycentric j linear.sample
  %3 = parameter 1.y p10
  %4: i1 = builtIn frontFacing
  %5 = isHelper
  %6 = quadLane
  %7 = quadBallot %4
  %8 = quadSwap diagonal %6
  %9 = quadBroadcast 3 %8
  %10 = derivative y coarse %1
  %11: f32 = sample image=0 sampler=0 component=0 x=%0 y=0.5 layer=1.0 bias=%2 compare=%3 offset.x=-1 offset.y=2
  %12: f32 = sampleAt image=2 sampler=0 component=3 x=%0 y=%1 dx.x=0.0 dx.y=%2 dy.x=%3 dy.y=undef:f32
  %13: f32 = gather image=2 sampler=0 channel=1 component=2 x=%0 y=%1
  %14: i32 = fetch image=1 component=1 x=%6
  %15: i32 = imageSize image=0 component=2 level=0
  %16: f32 = imageLevel image=2 sampler=0 component=1 x=%0 y=%1
  imageStore image=1 x=%6 r=1 g=2 b=%7 a=4 if %4
  %17 = imageAtomic compareExchange image=1 x=0 r=%8 expected=%9
  %18: i64 = planned 2
  %19 = bufferAddress 0
  %20 = bufferBytes 0
  discard if %5
  output 1.z %10 if %4
  setBuiltIn depth 0.5
  return
}

kernel @own argumentBytes=4 {
  registers shader stage=fragment results=scalar,vector flush32=3 flush64=0 pixelInputs=2 facesByBit wholeQuads
^0:
  %0 = amdLanes launched
  %1 = amdRead v_interp_mov_f32 0, 5, 2, 0x1010000, 0
  %2 = amdResult 0 %1
  %3 = amdCompute v_cubeid_f32 0, 0, 0, 0x1000000, %2, %2, 0
  %4 = amdQuad wqm 0, 0, 0, 0x1000000, %2
  %5 = amdWrite exp 1, 0, 0, 0, %2, 0, 0, 0 if %0
  return
}
`;

/** The updates are data, so their lines are made from the table. */
export const everyUpdate = `kernel @k {\n${
  updates.map(({ op, name, float }) =>
    `${op.name} ${name} shared 0, ${Array(op.operands.length - 2).fill(float ? "1.0" : "1")}\n`
  ).join("")
}return\n}`;

/** A random program with everything switched on, and an origin for all but its first block. */
export function randomModule(seed: number): Module {
  const options = { crossLane: true, deadCode: true, endlessLoop: true, waveSize: seed & 1 ? 64 : 32 };
  const origins = (origin: number) => origin > 0 ? { where: `+${origin}`, text: `line "${origin}"` } : null;
  return { ...randomProgram(seed, options).module, origins };
}

/** All that a module means, as JSON. Ids and the order of predecessors mean nothing. */
export function outline({ functions, data, origins }: Module, withOrigins = true): string {
  const outlines = functions.map((fn) => {
    const insts: Inst[] = [];
    fn.forEach((inst) => insts.push(inst));
    const name = (x: Inst) => x.op.floating ? `${x.op.name} ${x.type} ${x.imm} ${x.aux}` : insts.indexOf(x);
    const code = insts.map((inst) => {
      const { op, type, imm, aux, block, origin } = inst;
      const operands = Array.from({ length: inst.operandCount }, (_, i) => name(inst.operand(i)));
      const sources = op === Op.phi ? operands.map((x, i) => `${block!.predecessors[i]?.id} ${x}`).sort() : operands;
      return [block!.id, op.name, type, imm, aux, sources, withOrigins && origin >= 0 ? origins(origin, fn) : null];
    });
    const edges = fn.blocks.map((block) => block.successors.map(({ id }) => id));
    return [fn.name, fn.kernel, fn.params.map(name), fn.result, edges, code];
  });
  return JSON.stringify([data, outlines], sortKeys, 1);
}

function sortKeys(_key: string, value: unknown): unknown {
  return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
}
