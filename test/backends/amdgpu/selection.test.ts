/** What selection and scheduling make of particular code. Each kernel also gives in machine code what its IR gives. */
import { describe, expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { Random } from "../../random.ts";
import { build, instructionsOf, targets } from "./tools.ts";

interface Setting {
  readonly header?: string;
  /** Fields after the two buffers and the number. */
  readonly fields?: string;
  readonly block?: readonly number[];
  readonly target?: string;
}

/** `%in` is this thread's 64 random bytes and `%out` its 64 of output, `%x` its first word, and `%n` is 5. */
function check(body: string, { header = "", fields = "", block = [40], target = "gfx1030" }: Setting = {}) {
  const text = `kernel @k sharedBytes=32768 ${header} {
    argument buffer
    argument buffer
    argument value
    ${fields}
  ^entry:
    %block = arguments
    %input: i64 = load constant %block
    %output: i64 = load constant %block + 8
    %n: i32 = load constant %block + 16
    %t = threadIndex
    %offset = shl %t, 6
    %step: i64 = zext %offset
    %in = add %input, %step
    %out = add %output, %step
    %x: i32 = load constant %in
    ${body}
    return
  }`;
  const random = new Random(1), data = Array.from({ length: 16 * 128 }, () => random.word());
  const args = [{ type: "u32[]", data }, { type: "u32[]", length: data.length }, { type: "u32", value: 5 }];
  const launch = decodeLaunch({ grid: [1], block, sharedBytes: 48, args }), built = build(parseModule(text), target);
  expect(new Uint32Array(built.run(launch).get(1)!.buffer)).toEqual(
    new Uint32Array(interpret(parseModule(text), launch).get(1)!.buffer),
  );
  const lines = instructionsOf(built.text());
  return {
    count: (pattern: RegExp) => lines.filter((line) => pattern.test(line)).length,
    ...built.programs[0].allocation!,
  };
}

const times = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");

describe("memory", () => {
  test("neighbouring words move together, from a scalar base", () => {
    const { count } = check(
      times(4, (i) => `%w${i}: i32 = load global %in + ${28 - 4 * i}`) + "\n" +
        times(4, (i) => `store global %out + ${4 * i}, %w${i}`),
    );
    expect([count(/^global_load_dwordx4 .*, s\[/), count(/^global_store/)]).toEqual([1, 1]);
  });

  test("a load is not moved before a store that it may read, nor a store after such a load", () => {
    check(`%a: i32 = load global %out
      store global %out + 4, %x
      %b: i32 = load global %out + 4
      store global %out + 8, %n
      %alias = add %out, 8:i64
      %c: i32 = load global %alias
      store global %out + 12, %c
      store global %out + 8, %b
      store global %out + 16, %a`);
  });

  test.each(targets)("bytes and halves are gathered into words on %s", (target) => {
    const { count } = check(
      `%b0: i8 = load global %in + 4 align=4
      %b1: i8 = load global %in + 5
      %h: i16 = load global %in + 6
      %wide: i32 = sext %b1
      store global %out, %h align=4
      store global %out + 2, %b1
      store global %out + 3, %b0
      store global %out + 8, %wide`,
      { target },
    );
    expect(count(/^global_(load|store)_(.?byte|.?short|[uib]8|[uib]16)/)).toBe(0);
  });

  test.each(targets)("shared words are paired, near and far, on %s", (target) => {
    const { count } = check(
      `%own = shl %t, 2
      store shared %own, %x
      store shared %own + 256, %n
      store shared %own + 4096, %t
      store shared %own + 8192, %offset
      barrier
      %other = xor %own, 4
      %a: i32 = load shared %other + 256
      %b: i32 = load shared %other + 8192
      store global %out, %a
      store global %out + 4, %b`,
      { target },
    );
    expect(count(/^ds_/)).toBe(3);
  });

  test("a uniform load is scalar only until the kernel has written", () => {
    const { count } = check(`%a: i32 = load global %output + 4000
      store global %output + 4000, %n
      %b: i32 = load global %output + 4000
      %sum = add %a, %b
      store global %out, %sum`);
    expect([count(/^s_load_dword .*0xfa0/), count(/^global_load_dword .*offset/)]).toEqual([1, 1]);
  });
});

describe.each(targets)("on %s", (target) => {
  test("scalars and masks keep each lane's last value after a loop", () => {
    check(
      `%limit = and %x, 7
      jump ^loop
    ^loop:
      %i: i32 = phi [0, ^entry], [%next, ^loop]
      %scaled = mul %i, %n
      %wide: i64 = zext %scaled
      %far = shl %wide, 30
      %odd: i1 = trunc %i
      %votes = ballot true
      %next = add %i, 1
      %again = ult %i, %limit
      branch %again, ^loop, ^after
    ^after:
      %sum = add %scaled, %votes
      %r = select %odd, %sum, 77
      store global %out, %r
      store global %out + 8, %far`,
      { target },
    );
  });

  test("a demoted lane is gone", () => {
    check(
      `%gone = slt %x, 0
      demote if %gone
      %here = ballot true
      store global %out, %here`,
      { target },
    );
  });

  test("a wave of 64 shuffles between its halves", () => {
    check(
      `%any = shuffle %t, %x
      %lane = laneId
      %across = xor %lane, 33
      %swapped = shuffle %x, %across
      store global %out, %any
      store global %out + 4, %swapped`,
      { target, header: "waveSize=64", block: [110] },
    );
  });

  test("padding lanes run, and know where they are", () => {
    const ids = times(3, (axis) => `%id${axis} = threadId ${"xyz"[axis]}\nstore global %out + ${4 * axis}, %id${axis}`);
    check(`${ids}\n%live = threadLive\n%mask = ballot %live\nstore global %out + 12, %mask`, {
      target,
      header: "padding=32",
      block: [5, 3, 5],
    });
  });

  test("fields that no runtime fills are computed, at known offsets and at others", () => {
    const fields = `argument gridSize.y offset=20
      argument groupSize.x offset=24
      argument constant offset=28 bytes=2 value=513
      argument dimensions offset=30 bytes=2
      argument sharedBytes offset=32
      argument groupCount.z offset=36 bytes=4`;
    const known = times(
      5,
      (i) => `%k${i}: i32 = load constant %block + ${20 + 4 * i}\nstore global %out + ${4 * i}, %k${i}`,
    );
    const other = `%byte = urem %t, 13
      %skip: i64 = zext %byte
      %at = add %block, %skip
      %read: i64 = load constant %at + 20 align=1
      store global %out + 24, %read`;
    const stored = `%place = shl %t, 3
      store shared %place, %block
      %back: i64 = load shared %place
      %again: i32 = load global %back + 24
      store global %out + 32, %again`;
    check(`${known}\n${stored}`, { target, fields, block: [7, 3] });
    check(`${known}\n${other}`, { target, fields, block: [7, 3] });
  });

  test("a load that may be anywhere in the block pays for its computed words, not for each field", () => {
    const fields = times(12, (i) => `argument constant offset=${21 + 2 * i} bytes=2 value=${0x1357 * (i + 1)}`) +
      "\nargument gridSize.x offset=46 bytes=4";
    const body = `%skip: i64 = zext %t
      %at = add %block, %skip
      %place = shl %t, 3
      store shared %place, %at
      %back: i64 = load shared %place
      %wide: i64 = load global %back + 16 align=1
      %narrow: i8 = load global %back + 20
      store global %out, %wide
      store global %out + 8, %narrow`;
    expect(check(body, { target, fields, header: "argumentBytes=56", block: [31] }).count(/./)).toBeLessThan(300);
  });
});

test("uniform work is left to the scalar unit", () => {
  const { count } = check(`jump ^loop
  ^loop:
    %i: i64 = phi [1, ^entry], [%next, ^loop]
    %next = mul %i, 0x10003
    %limit: i64 = sext %n
    %far = shl %limit, 40
    %again = slt %next, %far
    branch %again, ^loop, ^after
  ^after:
    store global %out, %next`);
  expect([count(/^v_(cmp|mul_hi|mad_u64)|exec/), count(/^s_cbranch_scc/)]).toEqual([0, 1]);
});

test("signs go into modifiers, and simple numbers into the instruction", () => {
  const { count } = check(`%f: f32 = stof %x
    %size = fabs %f
    %negative = fneg %size
    %r = fma %negative, 0.5, %f
    store global %out, %r`);
  expect(count(/^v_fma_f32 v\d+, -\|v\d+\|, 0\.5, /)).toBe(1);
});

test("the mode changes only for the ops that want another", () => {
  const flushing = times(3, (i) => `%p${i + 1} = fmul %p${i}, 0.125 flush=both`);
  const { count } = check(`%small = and %x, 0x1ffffff
    %p0: f32 = bitcast %small
    ${flushing}
    %kept = fmul %p0, 0.3 round=up
    store global %out, %p3
    store global %out + 4, %kept`);
  expect([count(/^s_denorm_mode/), count(/^s_round_mode/)]).toEqual([2, 2]);
});

test("an order that needs many registers gives way to one that needs few", () => {
  const values = times(200, (i) => `%v${i} = mul %x, ${1001 + 2 * i}`);
  const chain = times(199, (i) => `%s${i + 1} = sub %v${i + 1}, %${i === 0 ? "v" : "s"}${i}`);
  expect(check(`${values}\n${chain}\nstore global %out, %s199`).vgprs).toBeLessThan(16);
});

test("independent loads share a wait", () => {
  const steps = times(
    4,
    (i) => `%w${i}: i32 = load global %in + ${8 * i + 8}\n%s${i + 1} = mul %w${i}, %${i === 0 ? "x" : `s${i}`}`,
  );
  expect(check(`${steps}\nstore global %out, %s4`).count(/vmcnt\(0\)/)).toBe(1);
});

describe.each(["gfx900", "gfx1030"])("fused patterns on %s", (target) => {
  const inputs = `%y: i32 = load constant %in + 4
    %z: i32 = load constant %in + 8
    %p: i64 = load constant %in + 16
    %q: i64 = load constant %in + 24`;

  test.each([
    ["v_lshl_add_u32", "%a = shl %x, 3\n%r = add %y, %a"],
    ["v_add_lshl_u32", "%a = add %x, %y\n%r = shl %a, %z"],
    ["v_add3_u32", "%a = add %x, %n\n%r = add %a, %z"],
    ["v_xad_u32", "%a = xor %x, %y\n%r = add %a, %z"],
    ["v_mad_i32_i24", "%a = ashr %x, 8\n%m = mul %a, -77\n%r = add %m, %z"],
    ["v_subb?rev_co", "%c = ult %x, %y\n%a: i32 = sext %c\n%r = add %z, %a"],
    ["v_and_or_b32", "%a = and %x, %y\n%r = or %z, %a"],
    ["v_bfi_b32", "%m = not %z\n%a = and %x, %z\n%b = and %m, %y\n%r = or %b, %a"],
    ["v_bfi_b32", "%a = not %x\n%r = or %y, %a"],
    ["v_bfi_b32", "%a = not %p\n%r = and %q, %a"],
    ["v_bfe_i32", "%a = shl %x, 5\n%r = ashr %a, 21"],
    ["v_alignbit_b32", "%a = shl %x, 7\n%b = lshr %y, 25\n%r = or %a, %b"],
    ["v_alignbit_b32", "%a = shl %p, 7\n%b = lshr %q, 57\n%r = or %a, %b"],
    ["v_alignbit_b32", "%a = shl %p, 44\n%b = lshr %q, 20\n%r = or %a, %b"],
    ["v_xor3?_b32", "%w = pack %x, %y\n%a = xor %p, %q\n%r = xor %w, %a"],
    ["v_med3_i32", "%s = ashr %x, 22\n%a = smax %s, -100\n%r = smin %a, 200"],
    ["v_min3_u32", "%a = umin %x, %y\n%r = umin %z, %a"],
    ["v_mad_i64_i32", "%w: i64 = sext %x\n%a = shl %w, 9\n%r = add %p, %a"],
    ["v_max_f32.* clamp", "%i: f32 = stof %x\n%f = fmul %i, 1e-9\n%a = fmax %f, 0.0\n%r = fmin %a, 1.0"],
  ])("%s for case %#", (instruction, body) => {
    expect(check(`${inputs}\n${body}\nstore global %out, %r`, { target }).count(new RegExp(instruction)))
      .toBeGreaterThan(0);
  });
});

test("addresses are made again for stores that come long after the loads", () => {
  const loads = times(24, (i) =>
    `%i${i} = add %x0, ${i}\n%w${i}: i64 = zext %i${i}\n%o${i} = shl %w${i}, 2
    %at${i} = add %output, %o${i}\n%v${i}: i32 = load global %at${i}`);
  const stores = times(24, (i) => `%s${i} = add %v${23 - i}, %i${i}\nstore global %at${i}, %s${i}`);
  expect(check(`%row = mul %t, %n\n%x0 = mul %row, %n\n${loads}\n${stores}`).vgprs).toBeLessThan(72);
});
