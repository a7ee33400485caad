/**
 * LLVM says where each argument of an image instruction goes: its code for every intrinsic, with a constant of its own in
 * each argument, must lift to IR that has those constants in the operands of the same names.
 */
import { expect, test } from "vitest";
import { imageAccessOf, imageUpdateOf } from "../../../../ir/graphics/images.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { wordsOf } from "../../../../isa/amd/code_object.ts";
import { decode } from "../../../../isa/amd/decoder.ts";
import { tableFor } from "../../../../isa/amd/table.ts";
import { narrowWave } from "../../../../passes/fit_wave/narrow.ts";
import { fold } from "../../../../passes/fold/mod.ts";
import { describeWith, filterThrough, judge } from "../../../judges.ts";
import { majorOf } from "../dialect.ts";
import { hasIntrinsic } from "./tested.ts";
import { dimensions, fragmentEnvironment, guestWith, imageDescriptor, liftRaw, textOf } from "./stages.ts";

const shapes = ["1d", "2d", "3d", "cube", "1dArray", "2dArray", "2dMultisample", "2dMultisampleArray"];
const axesOf = (dimension: string) => dimension === "cube" ? 2 : Number(dimension[0]);
const coordinates = (dimension: string) => [
  ...["x", "y", "z"].slice(0, axesOf(dimension)),
  ...dimension === "cube" || dimension.includes("array") ? ["layer"] : [],
  ...dimension.includes("msaa") ? ["sample"] : [],
];

/** A value for each argument, which a half holds exactly and which lets LLVM choose no simpler instruction. */
const floats = { x: 1.25, y: 1.75, z: 0.375, layer: 3, level: 1.5, bias: 0.625, minLevel: 0.875, compare: 0.4375 };
const gradients = { dx: [2.5, 2.25, 2.125], dy: [3.5, 3.25, 3.125] };
const integers = { x: 5, y: 6, z: 7, layer: 9, sample: 2, level: 3 }, offsets = [-3, 7, 2];

interface Call {
  readonly meaning: string;
  readonly dimension: string;
  readonly a16: boolean;
  readonly dmask: number;
}

/** The call of a sampling intrinsic, and what it should become. */
function sampling({ meaning, dimension, a16, dmask }: Call, major: number) {
  const parts = meaning.split("_").slice(1), has = (part: string) => parts.includes(part), axes = axesOf(dimension);
  const type = a16 ? "half" : "float", derives = has("d") || has("cd"), gathers = has("gather4");
  const narrow = has("g16") || a16 && major === 9, args = [`i32 ${dmask}`], expected: Record<string, unknown> = {};
  const add = (name: string, as = type) => args.push(`${as} ${(expected[name] = floats[name]).toFixed(4)}`);
  if (has("o")) args.push(`i32 ${offsets.reduce((word, offset, k) => word | (offset & 63) << 8 * k, 0)}`);
  if (has("o")) expected.offset = offsets.slice(0, axes);
  if (has("b")) add("bias");
  if (has("c")) add("compare", "float");
  for (const name of derives ? ["dx", "dy"] : []) {
    expected[name] = gradients[name].slice(0, axes);
    args.push(...gradients[name].slice(0, axes).map((value) => `${narrow ? "half" : "float"} ${value}`));
  }
  coordinates(dimension).forEach((name) => add(name));
  if (has("l")) add("level");
  if (has("lz")) expected.level = 0;
  if (has("cl")) add("minLevel");
  // Face 3 is -y, on which s runs along x and t against z.
  if (dimension === "cube") Object.assign(expected, { x: -0.5, y: -1, z: -0.5, layer: undefined });
  if (dimension === "cube" && derives) Object.assign(expected, { dx: [5, -0, -4.5], dy: [7, -0, -6.5] });
  // These images have one level.
  if (gathers) Object.assign(expected, { level: undefined, bias: undefined, minLevel: undefined });
  const op = gathers ? "gather" : has("lod") ? "imageLevel" : derives || has("l") || has("lz") ? "sampleAt" : "sample";
  const name = has("lod") ? "getlod" : parts.filter((part) => part !== "g16").join(".");
  const usage = has("c") ? "compared" : "sampled";
  return { name, args, expected: { ...expected, op, usage, channel: gathers && !has("c") ? Math.log2(dmask) : 0 } };
}

function plain({ meaning, dimension, a16, dmask }: Call) {
  const parts = meaning.split("_").slice(1), expected: Record<string, unknown> = { channel: 0 };
  const names = meaning.endsWith("resinfo")
    ? ["level"]
    : [...coordinates(dimension), ...parts[1] === "mip" ? ["level"] : []];
  const args = names.map((name) => `${a16 ? "i16" : "i32"} ${expected[name] = integers[name]}`);
  if (parts[0] === "atomic") {
    const isPair = parts[1] === "cmpswap", isFloat = parts[1][0] === "f", type = isFloat ? "float" : "i32";
    const update = { swap: "exchange", cmpswap: "compareExchange" }[parts[1]] ?? parts[1];
    return {
      name: parts.join("."),
      type,
      args: [isFloat ? "float 2.0" : "i32 1073741824", ...isPair ? ["i32 77"] : [], ...args],
      expected: {
        ...expected,
        op: "imageAtomic",
        usage: "storage",
        update,
        texel: [2 ** 30],
        expected: isPair ? 77 : undefined,
      },
    };
  }
  if (parts[0] === "store") {
    const texel = dmask === 15 ? [1, 2, 3, 4] : [0, 1, 0, 2],
      data = "<4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>";
    return {
      name: parts.join("."),
      type: "void",
      args: [dmask === 15 ? data : "<2 x float> <float 1.0, float 2.0>", `i32 ${dmask}`, ...args],
      expected: { ...expected, op: "imageStore", usage: "storage", texel, level: undefined },
    };
  }
  if (!dimension.includes("msaa")) expected.level ??= 0;
  const op = parts[0] === "load" ? "fetch" : "imageSize";
  return {
    name: parts.join(".").replace("get.", "get"),
    args: [`i32 ${dmask}`, ...args],
    expected: { ...expected, op, usage: "sampled" },
  };
}

/** The dimensions that an instruction is tried in. */
function dimensionsFor(meaning: string): string[] {
  if (/gather/.test(meaning)) return /_o$/.test(meaning) ? ["2d", "2darray"] : ["2d", "2darray", "cube"];
  if (/resinfo/.test(meaning)) return ["2d", "3d", "2darray"];
  if (!/sample|lod/.test(meaning)) return dimensions.filter((each) => !/mip/.test(meaning) || !each.includes("msaa"));
  const all = /lod/.test(meaning) ? ["1d", "2d", "3d"] : dimensions.slice(0, 6);
  return all.filter((each) =>
    !(each === "3d" && /_c(_|$)/.test(meaning) || each === "cube" && /_o(_|$)/.test(meaning))
  );
}

function numberOf(inst) {
  if (!inst.isConstant) return `not constant: ${inst.op.name}`;
  return inst.type === Type.f32 ? new Float32Array(Int32Array.of(inst.imm).buffer)[0] : inst.imm;
}

function described(inst, plan) {
  const { image, sampler: _, at = [], ...rest } = imageAccessOf(inst), { usage, shape } = plan.images[image];
  const numbers = Object.entries({ x: at[0], y: at[1], z: at[2], ...rest }).map(([name, value]) => {
    return [name, Array.isArray(value) ? value.map(numberOf) : typeof value === "object" ? numberOf(value) : value];
  });
  const update = inst.op === Op.imageAtomic ? imageUpdateOf(inst).name : undefined;
  return { op: inst.op.name, usage, shape, update, ...Object.fromEntries(numbers) };
}

describeWith(["llc-22"], "image instructions", () => {
  test.each(["gfx700", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100"])(
    "take their arguments as LLVM gives them: %s",
    (arch) => {
      const major = majorOf(arch), table = tableFor(arch)!;
      const meanings = table.opcodes.map(({ meaning }) => meaning).filter(hasIntrinsic);
      // LLVM is free to move a query of a size, so that one comes first.
      meanings.sort((x, y) => +y.endsWith("resinfo") - +x.endsWith("resinfo"));
      const calls = meanings.flatMap((meaning, n): Call[] => {
        const all = dimensionsFor(meaning),
          masks = /gather/.test(meaning) ? [2, 8] : /lod|_c_|_c$/.test(meaning) ? [1, 1] : [15, 10];
        return (meaning.endsWith("resinfo") ? [major & 1] : [0, 1]).map((k) => {
          return {
            meaning,
            dimension: all[(n + major + k * (1 + n % 2)) % all.length],
            a16: major >= 9 && k === 1,
            dmask: masks[k],
          };
        });
      });
      const made = calls.map((call) => /sample|gather|lod/.test(call.meaning) ? sampling(call, major) : plain(call));
      const lines = made.flatMap(({ name, args, type = "<4 x float>", expected }, n) => {
        const { dimension } = calls[n], index = dimensions.indexOf(dimension) + (expected.usage === "storage" ? 8 : 0);
        const sampler = /sample|gather|lod/.test(name) ? ", <4 x i32> %s, i1 false" : "";
        const call = `call ${type} @llvm.amdgcn.image.${name}.${dimension}(${
          args.join(", ")
        }, <8 x i32> %t${index}${sampler}, i32 0, i32 0)`;
        const order = 'call void asm sideeffect "", "~{memory}"()';
        return type === "void"
          ? [call, order]
          : [`%r${n} = ${call}`, `call void asm sideeffect "", "v,~{memory}"(${type} %r${n})`];
      });
      const loads = Array.from(
        { length: 16 },
        (_, k) =>
          `%p${k} = getelementptr <8 x i32>, ptr addrspace(4) %p, i32 ${
            k + 1
          }\n%t${k} = load <8 x i32>, ptr addrspace(4) %p${k}`,
      );
      const text = `define amdgpu_ps void @main(ptr addrspace(4) inreg %p) {
      %s = load <4 x i32>, ptr addrspace(4) %p\n${[...loads, ...lines].join("\n")}\nret void\n}`;
      const flags = ["-mtriple=amdgcn", `-mcpu=${arch}`, "-mattr=+wavefrontsize64", "-filetype=obj", "-O1"];
      const bytes = textOf(filterThrough(judge("llc-22")!, flags, text)), words = wordsOf(bytes), seen = [];
      for (let at = 0; at < bytes.length;) {
        const { opcode, size } = decode(table, words, at / 4, at, 64);
        if (opcode.format === "mimg") {
          seen.push({ at, meaning: opcode.meaning });
        }
        at += size;
      }
      expect(seen.map(({ meaning }) => meaning)).toEqual(calls.map(({ meaning }) => meaning));

      const images = [0, 8].flatMap((first) => dimensions.flatMap((each, k) => imageDescriptor(arch, first + k, each)));
      const guest = guestWith([...new Array(8).fill(0), ...images]);
      const fn = liftRaw(bytes, fragmentEnvironment(arch, { psInputEna: 1 }), guest, [narrowWave, fold]);
      const lifted = new Map();
      fn.forEach((inst) => inst.op.attribute === "image" && lifted.set(inst.origin, inst));
      calls.forEach((call, n) => {
        const { expected } = made[n], isLayers = call.dimension === "cube" && !/sample|gather|lod/.test(call.meaning);
        const shape = isLayers ? "2dArray" : shapes[dimensions.indexOf(call.dimension)];
        expect(described(lifted.get(seen[n].at), fn.kernel!.resources), JSON.stringify(call)).toEqual({
          ...expected,
          shape,
        });
      });
    },
  );
});
