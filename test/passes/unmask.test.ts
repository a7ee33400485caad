import { describe, expect, test } from "vitest";
import { compile } from "../../mod.ts";
import { unmask } from "../../passes/unmask/mod.ts";
import { corpusFile } from "../conformance/corpus.ts";
import { expectRewrite, textAfter } from "./rewriting.ts";

const kernel = (body: string, fields = "") =>
  `kernel @k sharedBytes=256 ${fields} {\n^entry:\n%t = threadIndex\n%m = ult %t, 9\n${body}\nreturn\n}`;

const vote = (condition: string, mask: string) => condition === "%v" ? `%v = any ${mask}` : "";

/** A region under the mask `%m`, whose `%x` is stored after the join. */
const region = (inside: string, condition = "%v") =>
  kernel(`${vote(condition, "%m")}\nbranch ${condition}, ^then, ^join\n^then:\n${inside}\njump ^join
    ^join:\n%r = phi [%t, ^entry], [%x, ${inside.includes("^on:") ? "^on" : "^then"}]\nstore shared %t, %r`);

const maskedWrite = "%y = add %t, 1\n%x = select %m, %y, %t";

/** The same write after an ordinary branch. */
const branchTo = (inner: string, sides: string) =>
  `%other = ult 5, %t\nbranch ${sides}\n^inner:\n${inner}\njump ^on\n^on:\n${maskedWrite}`;

/** A loop that lanes leave one by one, with a scalar counter `%n` and a masked one `%x`. */
const loop = (result: string, condition = "%v") =>
  kernel(`jump ^loop\n^loop:
    %e = phi [%m, ^entry], [%stay, ^loop]\n%i = phi [0, ^entry], [%n, ^loop]\n%o = phi [0, ^entry], [%x, ^loop]
    %n = add %i, 1\n%x = select %e, %n, %o\n%more = ult %n, %t\n%stay = and %e, %more\n${vote(condition, "%stay")}
    branch ${condition}, ^loop, ^done\n^done:\nstore shared %t, ${result}`);

describe("a vote becomes a branch", () => {
  test.each(Object.entries({
    "round masked writes": maskedWrite,
    "round guarded stores and scalar loads": `${maskedWrite}\n%s: i32 = load shared 0\nstore shared 4, %s if %m`,
    "round a ballot of active lanes": `${maskedWrite}\n%b = ballot %m`,
    "round a branch that idle lanes do not take": branchTo(
      "store shared 0, %t\n%s = shuffle %t, 20",
      "%m, ^inner, ^on",
    ),
    "round a loop that idle lanes do not enter": branchTo(
      "store shared 0, %t\nbranch %other, ^inner, ^out\n^out:",
      "%m, ^inner, ^on",
    ),
  }))("%s", (_, inside) => expectRewrite(unmask, region(inside), region(inside, "%m")));

  test("round a waveSync, with one on either side for the lanes that skip it", () => {
    const inside = `store shared 0, %t if %m\nwaveSync\n${maskedWrite}`;
    const after = region(inside, "%m").replace("branch", "waveSync\n$&").replace("store shared %t", "waveSync\n$&");
    expectRewrite(unmask, region(inside), after);
  });

  test("where skipping left a value undefined, which then is what idle lanes had", () => {
    expectRewrite(unmask, region(maskedWrite).replace("[%t, ^entry]", "[undef, ^entry]"), region(maskedWrite, "%m"));
  });

  test("at the end of a loop", () => expectRewrite(unmask, loop("%x"), loop("%x", "%stay")));
});

describe("a vote stays", () => {
  test.each(Object.entries({
    "if a scalar changes": "%x = add %t, 1",
    "if inactive lanes are written": "%x = select %m, %t, 5",
    "if inactive lanes store": `${maskedWrite}\nstore shared 0, %t`,
    "if a ballot sees inactive lanes": `${maskedWrite}\n%n = not %m\n%b = ballot %n`,
    "if another lane is read": `${maskedWrite}\n%s = shuffle %t, 20`,
    "round a barrier": `${maskedWrite}\nbarrier`,
    "if inactive lanes take a branch to a store": branchTo("store shared 0, %t", "%m, ^on, ^inner"),
    "if inactive lanes may reach a store in a loop": branchTo(
      "%c = ult %t, 3\nstore shared 0, %t\nbranch %c, ^inner, ^out\n^out:",
      "%other, ^inner, ^on",
    ),
  }))("%s", (_, inside) => expectRewrite(unmask, region(inside)));

  test("if a loop's scalar counter is read after it", () => expectRewrite(unmask, loop("%n")));
});

describe("padding lanes", () => {
  const padded = (body: string) => textAfter([unmask], kernel(`%live = threadLive\n${body}`, "padding=32"));

  test("are dropped if they do nothing", () => {
    expect(padded("store shared %t, 1 if %live\nbarrier")).toBe(textAfter([], kernel("store shared %t, 1\nbarrier")));
  });

  test.each(["store shared %t, 1", "%s = shuffle %t, 31"])("stay for `%s`", (body) => {
    expect(padded(body)).toContain("padding=32");
  });
});

describe.each(["gfx1030.hsaco", "gfx1030-w64.hsaco"])("compiled code with no cross-lane op, %s", (file) => {
  test.each([
    ["control", "ctl_nested_loops"],
    ["control", "ctl_break_continue"],
    ["control", "ctl_early_return"],
    ["control", "ctl_loop_live_out"],
    ["control", "ctl_mixed_branches"],
    ["apps", "app_mandelbrot"],
    ["apps", "app_spmv"],
    ["apps", "app_histogram"],
    ["apps", "app_transpose"],
    ["memory", "mem_private_array"],
  ])("%s/%s is left with no vote", (family, name) => {
    const [result] = compile(corpusFile(`${family}/${file}`), { to: "ir", kernels: [name] });
    if (!result.ok) throw result.error;
    expect(result.code).not.toMatch(/= (any|ballot|threadLive)|padding=/);
  });
});
