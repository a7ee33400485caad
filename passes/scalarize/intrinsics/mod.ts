/**
 * Expands a call of an intrinsic as core ops, by a table for each family.
 *
 * ```
 * %r = call <2 x i32> @llvm.umin.v2i32(%x, %y)   →   %r0 = umin %x0, %y0    %r1 = umin %x1, %y1
 * ```
 */
import type { Inst } from "../../../ir/instruction.ts";
import type { Lowering } from "../lowering.ts";
import type { Pieces } from "../pieces.ts";
import { amdBufferRows } from "./amd_buffers.ts";
import { amdFormatRows } from "./amd_formats.ts";
import { amdImageRows } from "./amd_images.ts";
import { amdLaneRows } from "./amd_lanes.ts";
import { amdLaunchRows, mesaRows } from "./amd_launch.ts";
import { amdMathRows } from "./amd_math.ts";
import { amdMemoryRows } from "./amd_memory.ts";
import { amdStageRows } from "./amd_stages.ts";
import { elementaryRows } from "./elementary.ts";
import { floatRows } from "./float.ts";
import { hintRows } from "./hints.ts";
import { integerRows } from "./integer.ts";
import { libdeviceRows, ocklRows, ocmlRows } from "./libraries.ts";
import { nvvmFloatRows } from "./nvvm_floats.ts";
import { nvvmIntegerRows } from "./nvvm_integers.ts";
import { nvvmLaneRows } from "./nvvm_lanes.ts";
import { nvvmLaunchRows, reflect } from "./nvvm_launch.ts";
import { roundingRows } from "./rounding.ts";
import { Call, type Row, type Rows } from "./row.ts";
import { vectorRows } from "./vector.ts";

/** Each prefix of names, with its tables. */
const families: Readonly<Record<string, readonly Rows[]>> = {
  "llvm.amdgcn.image.": [amdImageRows],
  "llvm.amdgcn.": [amdLaunchRows, amdLaneRows, amdMathRows, amdMemoryRows, amdBufferRows, amdFormatRows, amdStageRows],
  "llvm.r600.": [mesaRows],
  "llvm.nvvm.": [nvvmLaunchRows, nvvmLaneRows, nvvmFloatRows, nvvmIntegerRows],
  "llvm.": [integerRows, floatRows, roundingRows, elementaryRows, vectorRows, hintRows],
  __nv_: [libdeviceRows],
  __nvvm_: [{ "reflect{,_ocl}": reflect }],
  __ocml_: [ocmlRows],
  __ockl_: [ocklRows],
};

/** The names that a row's key stands for. */
function expand(key: string): string[] {
  const match = /^(.*)\{([^{}]*)\}(.*)$/.exec(key);
  return match === null ? [key] : match[2].split(",").flatMap((choice) => expand(match[1] + choice + match[3]));
}

const prefixes = Object.keys(families);
const tables = new Map<string, Map<string, Row>>();

/** The rows of a name's family, by their whole names. */
function tableFor(name: string): Map<string, Row> | undefined {
  const prefix = prefixes.find((start) => name.startsWith(start));
  if (prefix !== undefined && !tables.has(prefix)) {
    const entries = families[prefix].flatMap(Object.entries);
    tables.set(prefix, new Map(entries.flatMap(([key, row]) => expand(prefix + key).map((each) => [each, row]))));
  }
  return tables.get(prefix ?? "");
}

/** The last part of an overloaded name, if it spells a type: `.i32`, `.v4f16`, `.p1`, or with typed pointers `.p1i8`. */
const typeSuffix = /\.(v\d+)?(i\d+|b?f\d+|ppcf128|p\d+\w*|a\d+\w+|sl_\w+)$/;

/** A pointer to a named struct, whose name may have dots of its own. */
const structSuffix = /\.(v\d+)?(p\d+|a\d+)*s_.*$/s;

function rowOf(name: string): Row | undefined {
  const rows = tableFor(name)!;
  for (let stem = name.replace(structSuffix, "");; stem = stem.replace(typeSuffix, "")) {
    if (rows.has(stem) || !typeSuffix.test(stem)) return rows.get(stem);
  }
}

/** Rows by their overloaded names. Each name is a copy, since one cut from a source would keep all of that alive. */
const recentRows = new Map<string, Row>(), mostRecentRows = 512;

/** The pieces of a call's result. It refuses an intrinsic that it does not know. */
export function lowerIntrinsic(cx: Lowering, name: string, call: Inst): Pieces {
  let row = recentRows.get(name);
  if (row === undefined) {
    row = rowOf(name) ?? cx.refuse(`the intrinsic \`${name}\` is not supported`);
    if (recentRows.size === mostRecentRows) recentRows.clear();
    recentRows.set(name.split("").join(""), row);
  }
  const c = new Call(cx, name, call), pieces = row(c), types = cx.piecesOf(call.type);
  const fits = pieces.length === types.length && pieces.every(({ type }, place) => type === types[place]);
  return fits ? pieces : c.refuse("the call's types are not the intrinsic's");
}

/** Whether a function that has no body is one that `lowerIntrinsic` answers for. */
export function isIntrinsic(name: string): boolean {
  return name.startsWith("llvm.") || tableFor(name)?.has(name) === true;
}
