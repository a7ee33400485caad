/** Which attributes the parameters of an entry point and the members of its structures may have, and with which types. */
import { textureTypes } from "./metal_graphics.ts";

/** The kinds of entry point. */
export const entryKinds = ["kernel", "vertex", "fragment"] as const;
/** One of {@link entryKinds}. */
export type EntryKind = typeof entryKinds[number];

/** Where a declaration stands: among an entry point's parameters, or in a structure that it takes or returns. */
export type Position = EntryKind | `${"vertex" | "fragment"} ${"input" | "output"}`;

/** A parameter or a member. */
export interface Declaration {
  /** Its type, as MSL with a space between tokens. */
  readonly type: string;
  /** Its first attribute. */
  readonly attribute: string;
  /** What that has in brackets, if it is a number. */
  readonly index: number;
}

/** A type; what the attribute takes in brackets, as a count of indices or a pattern; and what may follow it. */
type Rule = readonly [type: RegExp, argument?: number | RegExp, following?: RegExp];

const index = /^(uint|ushort)$/,
  word = /^uint$/,
  float = /^float$/,
  vector = /^(float|u?int)[234]?$/,
  name = /^[a-z]\w*$/;
const resources: Readonly<Record<string, Rule>> = {
  buffer: [/\b(device|constant)\b.*[*&]$/, 31],
  texture: [new RegExp(`^(${textureTypes.join("|")}) <`), 128],
  sampler: [/^sampler$/, 16],
};
const interpolation = /^(flat|(center|centroid|sample)_(no_)?perspective)$/;

const rules: Readonly<Record<Position, Readonly<Record<string, Rule>>>> = {
  kernel: {
    ...resources,
    threadgroup: [/\bthreadgroup\b.*[*&]$/, 1],
    threadgroup_position_in_grid: [/^uint3$/],
    threadgroups_per_grid: [/^uint3$/],
    thread_index_in_threadgroup: [index],
    simdgroup_index_in_threadgroup: [index],
    thread_index_in_simdgroup: [index],
  },
  vertex: {
    ...resources,
    stage_in: [/^\w+$/],
    vertex_id: [index],
    instance_id: [index],
    base_vertex: [index],
    base_instance: [index],
  },
  fragment: {
    ...resources,
    stage_in: [/^\w+$/],
    position: [/^float4$/],
    point_coord: [/^float2$/],
    front_facing: [/^bool$/],
    sample_id: [word],
    sample_mask: [word],
    primitive_id: [word],
    render_target_array_index: [index],
    viewport_array_index: [index],
    thread_index_in_quadgroup: [index],
  },
  "vertex input": { attribute: [vector, 31] },
  "vertex output": {
    position: [/^float4$/, undefined, /^invariant$/],
    point_size: [float],
    clip_distance: [/^float( \[ [1-8] \])?$/],
    render_target_array_index: [index],
    viewport_array_index: [index],
    user: [vector, name],
  },
  "fragment input": { user: [/^float[234]?$|^interpolant </, name, interpolation] },
  "fragment output": {
    color: [vector, 8, /^index \( [01] \)$/],
    depth: [float, /^(any|greater|less)$/],
    stencil: [word],
    sample_mask: [word],
  },
};

/**
 * Reads declarations, each of which has a space between its tokens.
 *
 * @param refuse Is told of each one that may not stand there.
 */
export function readDeclarations(
  texts: readonly string[],
  position: Position,
  refuse: (message: string) => void,
): Declaration[] {
  const seen = new Set<string>(), what = position.includes(" ") ? "member" : "parameter";
  return texts.map((text) => {
    const [, start = "", attribute = "", argument, following, length = ""] =
      /^(.*) \w+ \[ \[ (\w+)(?: \( (\w+) \))?(?: , (.*?))? \] \]( \[ \d+ \])?$/.exec(text) ?? [];
    const type = start + length,
      [types, takes, follows] = Object.hasOwn(rules[position], attribute) ? rules[position][attribute] : [];
    const suits = types?.test(type) && (takes === undefined) === (argument === undefined) &&
      (!(takes instanceof RegExp) || takes.test(argument)) &&
      (following === undefined || (follows?.test(following) && !type.startsWith("interpolant")));
    const key = `${attribute} ${argument} ${attribute === "color" ? following ?? "index ( 0 )" : ""}`;
    if (!suits) refuse(`the ${what} \`${text}\` has no attribute that suits it`);
    else if (typeof takes === "number" && !(Number(argument) < takes)) {
      refuse(`there is no \`${attribute}(${argument})\``);
    } else if (seen.has(key)) refuse(`two ${what}s are the same \`${attribute}\``);
    seen.add(key);
    return { type, attribute, index: Number(argument ?? 0) };
  });
}
