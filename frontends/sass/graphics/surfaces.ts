/** Surface instructions. `a` starts the coordinates, of which the layer is the last, and `c` is the handle. */
import { Update } from "../../../ir/atomics.ts";
import { field } from "../../../ir/formulas/fields.ts";
import { type ImageAccess, readImage, updateImage, writeImage } from "../../../ir/graphics/images.ts";
import { type ImageShape, imageShapes } from "../../../ir/graphics/plan.ts";
import type { NumberType } from "../../../ir/graphics/stage.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { bytesOf, updateFor } from "../shared/memory.ts";
import { awaited, boundHandle } from "./handles.ts";
import type { Handle } from "./resources.ts";

const { i32, f32 } = Type;

const shapes: Readonly<Record<string, ImageShape>> = {
  "1D": "1d",
  "1D_BUFFER": "buffer",
  "1D_ARRAY": "1dArray",
  "2D": "2d",
  "2D_ARRAY": "2dArray",
  "3D": "3d",
};

/** The texel that an instruction addresses. `BA` makes x count bytes, and `NEAR` and `TRAP` deal with one outside. */
function locate(m: Machine, i: Instruction, handle: Handle, texel: NumberType): ImageAccess {
  const { b } = m, shape = shapes[i.get("shape")], { axes, layers } = imageShapes[shape];
  const image = m.resources.image(handle, { shape, texel, usage: "storage" });
  let place = Array.from({ length: axes + +layers }, (_, n) => m.word(i.a, n));
  if (i.get("BA") !== "") place[0] = b.ashr(place[0], Math.log2(bytesOf(i)));
  if (i.has("NEAR") || i.has("TRAP")) {
    const size = readImage(b, Op.imageSize, i32, { image }), limit = (n: number) => size[n < axes ? n : 2];
    if (i.has("NEAR")) place = place.map((x, n) => b.binary(Op.smin, b.binary(Op.smax, x, 0), b.sub(limit(n), 1)));
    else place.forEach((x, n) => m.trap(b.not(b.ult(x, limit(n)))));
  }
  return { image, at: place.slice(0, axes), layer: place[axes] };
}

/** The access of a load or a store, with the type of its texels; null if it has to wait. `D` moves bare bits. */
function transfer(m: Machine, i: Instruction): [ImageAccess, Type] | null {
  const { resources } = m, handle = boundHandle(m, i.c);
  if (handle === null) return null;
  let texel = i.has("D") ? "uint" : resources.texelOf(handle);
  if (texel === undefined && m.survey.hasSurfaceAtomics && resources.waitFor("uses")) {
    resources.note(handle, { shape: shapes[i.get("shape")], texel: "float", usage: "storage" });
    return null;
  }
  texel ??= resources.useOf(handle)?.texel ?? "float";
  return [locate(m, i, handle, texel), texel === "float" ? f32 : i32];
}

/** Which of a texel's components an instruction moves. */
function componentsOf(i: Instruction): number[] {
  if (i.has("D")) return [0, 1, 2, 3].slice(0, bytesOf(i) + 3 >> 2);
  return [...i.get("components")].map((name) => "RGBA".indexOf(name));
}

/** `CAS` compares with `b`, and stores the register after it. `SD32` takes its sign from the surface. */
const update: Semantics = (m, i) => {
  const { b, resources } = m, name = i.get("update"), type = i.get("type");
  if (type.includes("64")) m.refuse("an atomic on a surface has 32 bits on a host");
  const handle = boundHandle(m, i.c);
  m.setPredicate(i.p, b.fn.false);
  if (handle === null) return m.write(i.d, awaited(m)[0]);
  const stated = resources.texelOf(handle);
  if (type === "SD32" && stated === undefined && (name === "MIN" || name === "MAX")) {
    m.refuse("nothing says whether the surface's `texel` is signed");
  }
  const seen = stated ?? resources.useOf(handle)?.texel ?? "float";
  const texel = seen !== "float" ? seen : type === "S32" ? "sint" : "uint";
  if (stated === undefined) resources.note(handle, { shape: shapes[i.get("shape")], texel, usage: "storage" }, true);
  const access = locate(m, i, handle, texel), first = m.word(i.b);
  const old = name === "CAS"
    ? updateImage(b, m.guard, Update.compareExchange, { ...access, texel: [m.word(i.b, 1)], expected: first })
    : updateImage(b, m.guard, updateFor(m, name, type === "SD32" && texel !== "sint" ? "U32" : type), {
      ...access,
      texel: [first],
    });
  m.write(i.d, old);
};

/** The meanings of this family. */
export const surfaceMeanings = {
  SULD(m, i) {
    const { b } = m, found = transfer(m, i), bytes = bytesOf(i);
    const texel = found === null ? awaited(m) : readImage(b, Op.fetch, found[1], found[0]);
    if (bytes < 4) texel[0] = field(b, texel[0], 0, 8 * bytes, i.get("size")[0] === "S");
    componentsOf(i).forEach((component, n) => m.write(i.d, texel[component], n));
    m.setPredicate(i.p, b.fn.false);
  },
  /** Compilers leave out the components that the format lacks. */
  SUST(m, i) {
    const { b } = m, components = componentsOf(i), bytes = bytesOf(i);
    if (components.at(-1) !== components.length - 1) m.refuse("a host cannot skip a component of a texel");
    const found = transfer(m, i);
    if (found === null) return;
    const [access, type] = found,
      texel = [0, 1, 2, 3].map((n) => n < components.length ? m.word(i.b, n, type) : b.constant(type, 0));
    if (bytes < 4) texel[0] = field(b, texel[0], 0, 8 * bytes);
    writeImage(b, m.guard, { ...access, texel });
  },
  SUATOM: update,
  SURED: update,
} satisfies Record<string, Semantics>;
