/** Small shaders in LLVM IR: each form of image and buffer intrinsic, and the other things that a stage does. */
import process from "node:process";

/** A function, and the oldest and newest generation that has it. */
export interface Form {
  readonly name: string;
  readonly text: string;
  readonly from: number;
  readonly to: number;
  /** Whether only AMD's hardware has it. */
  readonly isOwn: boolean;
}

const dimensions = { "1d": [1, 1], "2d": [2, 2], "3d": [3, 3], cube: [3, 2], "1darray": [2, 1], "2darray": [3, 2] };
const multisampled = { "2dmsaa": [3, 2], "2darraymsaa": [4, 2] };
const times = (count: number, type: string): string[] => new Array(count).fill(type);
const product = (...lists: string[][]) => lists.reduce((all, list) => all.flatMap((x) => list.map((y) => x + y)));

/** A pixel shader that returns one call's result. An argument that is only a type becomes a parameter. */
function calling(
  intrinsic: string,
  result: string,
  list: string[],
  { from = 9, to = 12, isOwn = false, tag = "" } = {},
): Form {
  const name = (intrinsic + tag).replaceAll(".", "_"), parameters: string[] = [];
  const given = list.map((type) =>
    /%|\s(\d+|true|false)$/.test(type) ? type : `${type} %a${parameters.push(`${type} %a${parameters.length}`) - 1}`
  );
  const returned = result.replace(/i32$|i32(?=>)/, "float").replace("i64", "<2 x float>"), isPair = result[0] === "{";
  const call = `call ${result} @llvm.amdgcn.${intrinsic}(${given.join(", ")})`;
  const body = result === "void"
    ? `${call}\n ret void`
    : isPair
    ? `%p = ${call}\n %v = extractvalue ${result} %p, 0\n %n = extractvalue ${result} %p, 1\n` +
      `%f = bitcast i32 %n to float\n %w = insertelement <4 x float> %v, float %f, i32 3\n ret <4 x float> %w`
    : `%v = ${call}\n %w = bitcast ${result} %v to ${returned}\n ret ${returned} %w`;
  const head = `${isPair ? "<4 x float>" : returned} @${name}`;
  const scalars = "<8 x i32> inreg %image, <4 x i32> inreg %other, i32 inreg %scalar";
  return {
    name,
    from,
    to,
    isOwn,
    text: `define amdgpu_ps ${head}(${[scalars, ...parameters].join(", ")}) {\n ${body}\n}\n`,
  };
}

const image = "<8 x i32> %image", other = "<4 x i32> %other", ends = ["i32 0", "i32 0"], texel = "<4 x float>";

function sampling(operation: string, dim: string, [coordinates, axes]: number[], half = false): Form[] {
  const has = (...words: string[]) => words.some((word) => operation.split(".").includes(word)),
    type = half ? "half" : "float";
  if (has("gather4") && axes !== 2) return [];
  const list = [
    has("gather4") ? "i32 2" : has("getlod") ? "i32 3" : "i32 15",
    ...has("o") ? ["i32 258"] : [],
    ...times(+has("b"), type),
    ...times(+has("c"), "float"),
    ...times(2 * axes * +has("d", "cd") + coordinates + +has("l", "cl"), type),
  ];
  const isOwn = has("c") && axes === 3 || dim === "cube" && has("o") && has("d", "cd");
  const options = {
    to: has("cd") || /^gather4(\.c|.*\.(l|cl|b))\.o$/.test(operation) ? 10 : 12,
    isOwn,
    tag: half ? ".a16" : "",
  };
  return [calling(`image.${operation}.${dim}`, texel, [...list, image, other, "i1 false", ...ends], options)];
}

function texels(dim: string, [count]: number[]): Form[] {
  const at = times(count, "i32"), rest = [image, ...ends], hasLevels = !dim.includes("msaa");
  return [
    calling(`image.load.${dim}`, texel, ["i32 15", ...at, ...rest]),
    calling(`image.load.${dim}`, "<2 x float>", ["i32 10", ...times(count, "i16"), image, "i32 0", "i32 1"], {
      tag: ".a16",
    }),
    calling(`image.load.${dim}`, "<4 x half>", ["i32 15", ...at, ...rest], { tag: ".d16" }),
    calling(`image.load.${dim}`, `{ ${texel}, i32 }`, ["i32 7", ...at, image, "i32 1", "i32 0"], { tag: ".tfe" }),
    calling(`image.store.${dim}`, "void", [texel, "i32 15", ...at, ...rest]),
    calling(`image.store.${dim}`, "void", ["<2 x half>", "i32 3", ...at, ...rest], { tag: ".d16" }),
    calling(`image.getresinfo.${dim}`, texel, ["i32 15", "i32", ...rest]),
    calling(`image.atomic.cmpswap.${dim}`, "i32", ["i32", "i32", ...at, ...rest]),
    calling(`image.atomic.add.${dim}`, "i64", ["i64", ...at, ...rest], { isOwn: true, tag: ".wide" }),
    ...updates.map((update) => calling(`image.atomic.${update}.${dim}`, "i32", ["i32", ...at, ...rest])),
    ...hasLevels
      ? [
        calling(`image.load.mip.${dim}`, texel, ["i32 15", ...at, "i32", ...rest]),
        calling(`image.store.mip.${dim}`, "void", [texel, "i32 15", ...at, "i32 %scalar", ...rest]),
      ]
      : [calling(`image.msaa.load.${dim}`, texel, ["i32 4", ...at, ...rest], { from: 11 })],
  ];
}

const updates = "swap add sub smin umin smax umax and or xor inc dec".split(" ");

function buffers(kind: string): Form[] {
  const at = [other, ...times(kind === "raw" ? 1 : 2, "i32"), "i32 %scalar"],
    typed = [...at, "i32 22", "i32 0"],
    plain = [...at, "i32 0"];
  const types = ["float", "<2 x float>", "<3 x float>", texel, "half", "<2 x half>", "<4 x half>"];
  return [
    ...types.flatMap((type, k) => [
      ...["buffer.load", "buffer.load.format"].map((name) => calling(`${kind}.${name}`, type, plain, { tag: `.${k}` })),
      ...["buffer.store", "buffer.store.format"].map((name) =>
        calling(`${kind}.${name}`, "void", [type, ...plain], { tag: `.${k}` })
      ),
      calling(`${kind}.tbuffer.load`, type, typed, { tag: `.${k}` }),
      calling(`${kind}.tbuffer.store`, "void", [type, ...typed], { tag: `.${k}` }),
    ]),
    ...["i32", "i64"].flatMap((type) => [
      ...updates.map((update) =>
        calling(`${kind}.buffer.atomic.${update}`, type, [type, ...plain], { tag: `.${type}` })
      ),
      calling(`${kind}.buffer.atomic.cmpswap`, type, [type, type, ...plain], { tag: `.${type}` }),
    ]),
  ];
}

const levels = ["", ".cl", ".l", ".b", ".b.cl", ".lz"];
const sampled = [
  ...product(["sample", "sample.c"], [...levels, ".d", ".d.cl", ".cd", ".cd.cl"], ["", ".o"]),
  ...product(["gather4", "gather4.c"], levels, ["", ".o"]),
  "getlod",
];

const everyForm = [
  ...sampled.flatMap((name) =>
    Object.entries(dimensions).flatMap(([dim, sizes]) =>
      [false, true].flatMap((half) => sampling(name, dim, sizes, half))
    )
  ),
  ...Object.entries({ ...dimensions, ...multisampled }).flatMap(([dim, sizes]) => texels(dim, sizes)),
  ...["raw", "struct"].flatMap(buffers),
  ...["float", "<2 x float>", texel].map((type, k) =>
    calling("s.buffer.load", type, [other, "i32 %scalar", "i32 0"], { tag: `.${k}` })
  ),
];

/** One form in so many, starting from one of them; all of them in a thorough run. */
export function someForms(step: number, first: number): Form[] {
  return everyForm.filter((_, index) => process.env.CROSSLANE_THOROUGH || index % step === first);
}

/** A pixel shader that has `%x` and `%y` from an attribute, and the descriptors `%image` and `%other`. */
export function pixelShader(body: string, result = "void"): string {
  return `define amdgpu_ps ${result} @main(<8 x i32> inreg %image, <4 x i32> inreg %other, i32 inreg %mask,
    <2 x float> %atSample, <2 x float> %atCentre) {
entry:
  %i = extractelement <2 x float> %atCentre, i32 0
  %j = extractelement <2 x float> %atCentre, i32 1
  ${
    ["x", "y"].map((name, k) =>
      `%${name}1 = call float @llvm.amdgcn.interp.p1(float %i, i32 ${k}, i32 0, i32 %mask)
  %${name} = call float @llvm.amdgcn.interp.p2(float %${name}1, float %j, i32 ${k}, i32 0, i32 %mask)`
    ).join("\n  ")
  }
  %far = fcmp ogt float %x, 0.5
  ${body}
}`;
}

/** The call that samples `%image` at `%x` and `%y`. */
export const sample =
  `call float @llvm.amdgcn.image.sample.2d(i32 1, float %x, float %y, ${image}, ${other}, i1 false, i32 0, i32 0)`;

/** The last export, of one value in every channel. */
export const lastExport = (value: string): string =>
  `call void @llvm.amdgcn.exp.f32(i32 0, i32 15, ${times(4, `float ${value}`).join(", ")}, i1 true, i1 true)`;

const halves = (first: string, second: string): string =>
  pixelShader(`${first}\n ${second}\n %v = fpext half %h to float\n ${lastExport("%v")}\n ret void`);
const loaded = "%p = call float @llvm.amdgcn.lds.param.load(i32 2, i32 1, i32 %mask)";

/** Whole shaders, by what they show. */
export const shaders: Readonly<Record<string, string>> = {
  "a flat attribute in a branch": pixelShader(`br i1 %far, label %then, label %end
then:
  %flat = call float @llvm.amdgcn.interp.mov(i32 2, i32 3, i32 1, i32 %mask)
  br label %end
end:
  %v = phi float [ %y, %entry ], [ %flat, %then ]
  ${lastExport("%v")}
  ret void`),
  "halves": halves(
    "%a = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 1, i32 2, i1 true, i32 %mask)",
    "%h = call half @llvm.amdgcn.interp.p2.f16(float %a, float %j, i32 1, i32 2, i1 true, i32 %mask)",
  ),
  "halves in registers": halves(
    `${loaded}\n %a = call float @llvm.amdgcn.interp.inreg.p10.f16(float %p, float %i, float %p, i1 true)`,
    "%h = call half @llvm.amdgcn.interp.inreg.p2.f16(float %p, float %j, float %a, i1 true)",
  ),
  "halves toward zero": halves(
    `${loaded}\n %a = call float @llvm.amdgcn.interp.p10.rtz.f16(float %p, float %i, float %p, i1 false)`,
    "%h = call half @llvm.amdgcn.interp.p2.rtz.f16(float %p, float %j, float %a, i1 false)",
  ),
  "attributes in registers": pixelShader(`${loaded}
  %a = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
  %b = call float @llvm.amdgcn.interp.inreg.p2(float %p, float %j, float %a)
  %q = call float @llvm.amdgcn.lds.param.load(i32 0, i32 2, i32 %mask)
  %bits = bitcast float %q to i32
  %first = call i32 @llvm.amdgcn.update.dpp.i32(i32 %bits, i32 %bits, i32 0, i32 15, i32 15, i1 false)
  %flat = bitcast i32 %first to float
  %all = call float @llvm.amdgcn.wqm.f32(float %flat)
  %pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %b, float %all)
  %word = bitcast <2 x half> %pair to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 3, float %word, float %word, float undef, float undef, i1 true, i1 true)
  ret void`),
  "a kill that ends a loop": pixelShader(`br label %loop
loop:
  %n = phi float [ %x, %entry ], [ %less, %loop ]
  %less = fsub float %n, %y
  %keep = fcmp ogt float %less, 0.0
  call void @llvm.amdgcn.kill(i1 %keep)
  %again = fcmp ogt float %less, 1.0
  br i1 %again, label %loop, label %end
end:
  ${lastExport("%less")}
  ret void`),
  "coordinates as arguments":
    `define amdgpu_ps float @main(<8 x i32> inreg %image, <4 x i32> inreg %other, float %x, float %y) {
  %t = ${sample}
  ret float %t
}`,
  "a kill of every lane": pixelShader(`call void @llvm.amdgcn.kill(i1 false)\n ${lastExport("%x")}\n ret void`),
  "results after a demote": pixelShader(
    `call void @llvm.amdgcn.wqm.demote(i1 %far)
  %t = ${sample}
  %live = call i1 @llvm.amdgcn.live.mask()
  %v = select i1 %live, float %t, float 0.0
  ret float %v`,
    "float",
  ),
  "a vertex from a buffer":
    `define amdgpu_vs void @main(ptr addrspace(6) inreg %table, ptr addrspace(4) inreg %scales, i32 %vertex) {
  %buffer = load <4 x i32>, ptr addrspace(6) %table
  %p = call <2 x float> @llvm.amdgcn.struct.buffer.load.format.v2f32(<4 x i32> %buffer, i32 %vertex, i32 0, i32 0, i32 0)
  %at = getelementptr float, ptr addrspace(4) %scales, i32 %vertex
  %w = load float, ptr addrspace(4) %at
  %x = extractelement <2 x float> %p, i32 0
  %y = extractelement <2 x float> %p, i32 1
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %x, float %y, float 0.0, float %w, i1 true, i1 false)
  ret void
}`,
  "a kernel with images":
    `define amdgpu_kernel void @main(<8 x i32> %from, ptr addrspace(4) %table, <4 x i32> %sampler) {
  %to = load <8 x i32>, ptr addrspace(4) %table
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %s = uitofp i32 %x to float
  %t = call <4 x float> @llvm.amdgcn.image.sample.lz.1d(i32 15, float %s, <8 x i32> %from, <4 x i32> %sampler, i1 true, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.2d(<4 x float> %t, i32 15, i32 %x, i32 0, <8 x i32> %to, i32 0, i32 0)
  ret void
}`,
};

/** A sample of an image that each lane picks from a table. */
export const imageOfEachLane =
  `define amdgpu_ps float @main(ptr addrspace(4) inreg %table, <4 x i32> inreg %other, i32 %n, float %x) {
  %at = getelementptr <8 x i32>, ptr addrspace(4) %table, i32 %n
  %image = load <8 x i32>, ptr addrspace(4) %at
  %t = ${sample.replace("%y", "%x")}
  ret float %t
}`;
