import { describe, expect, test } from "vitest";
import { ExecutionError, Interpreter } from "../../../executors/interpreter/mod.ts";
import { operations } from "../../../executors/interpreter/operations.ts";
import { Op, ops } from "../../../ir/ops.ts";
import { run, smallKernel } from "./kernels.ts";

const out = (value: string) => `store global %own, ${value}; return`;

test("every op that can be a step has a meaning", () => {
  // The interpreter requires `scalar`, which rules out a slot.
  const steps = ops.filter((op) => !op.floating && op !== Op.phi && op !== Op.slot);
  expect(steps.filter((op) => operations[op.id] === undefined)).toEqual([]);
});

describe("lanes meet", () => {
  test("at the join of a branch, and not before", () => {
    const body = `%c = ult %t, 1; branch %c, ^a, ^b
      ^a:; %x = ballot true; jump ^join
      ^b:; %y = ballot true; jump ^join
      ^join:; %side = phi [%x, ^a], [%y, ^b]; %all = ballot true; %high = shl %all, 4; %r = or %high, %side`;
    expect(run(`${body}; ${out("%r")}`)).toEqual([0xf1, 0xfe, 0xfe, 0xfe]);
  });

  test("after a loop, each with the values of its own last iteration", () => {
    const body = `jump ^loop
      ^loop:; %i = phi [0, ^entry], [%next, ^loop]; %in = ballot true; %next = add %i, 1
      %more = ult %i, %t; branch %more, ^loop, ^done
      ^done:; %all = ballot true; %high = shl %all, 4; %r = or %high, %in`;
    expect(run(`${body}; ${out("%r")}`)).toEqual([0xff, 0xfe, 0xfc, 0xf8]);
  });

  test("at a header, when some went back early and some late", () => {
    const body = `jump ^loop
      ^loop:; %i = phi [0, ^entry], [1, ^early], [1, ^late]; %r = ballot true; %end = eq %i, 1; branch %end, ^done, ^early
      ^early:; %c = ult %t, 2; branch %c, ^loop, ^late
      ^late:; jump ^loop
      ^done:`;
    expect(run(`${body}; ${out("%r")}`)).toEqual([15, 15, 15, 15]);
  });

  test("at an outer header only once the inner loop is empty", () => {
    const body = `jump ^outer
      ^outer:; %round = phi [0, ^entry], [1, ^inner]; %r = ballot true; %end = eq %round, 1; branch %end, ^done, ^inner
      ^inner:; %i = phi [0, ^outer], [%next, ^inner]; %next = add %i, 1; %more = ult %i, %t; branch %more, ^inner, ^outer
      ^done:`;
    expect(run(`${body}; ${out("%r")}`)).toEqual([15, 15, 15, 15]);
  });
});

describe("a wave", () => {
  test("has its missing lanes absent, and its padding lanes present", () => {
    const body = `%m = ballot true; %live = threadLive; store global %own, %m if %live; return`;
    expect(run(body, { fields: "waveSize=4", block: [6] })).toEqual([15, 15, 15, 15, 3, 3]);
    expect(run(body, { fields: "waveSize=4 padding=4", block: [6] })).toEqual([15, 15, 15, 15, 15, 15]);
  });

  test("of 128 takes ballots by halves, and votes and shuffles as a whole", () => {
    const setting = { fields: "waveSize=128", block: [128] }, last = "%c = eq %t, 127";
    const highs = run(`${last}; %m = ballot %c; %r = high %m; ${out("%r")}`, setting);
    expect([highs[0], highs[63], highs[64]]).toEqual([0, 0, 0x80000000]);
    expect(run(`${last}; %any = any %c; %r: i32 = zext %any; ${out("%r")}`, setting)[0]).toBe(1);
    expect(run(`%from = add %t, 200; %r = shuffle %t, %from; ${out("%r")}`, setting)[0]).toBe(72);
  });

  test("reads the lowest lane that is here, and zero from one that is not", () => {
    const body = `%c = ult %t, 2; branch %c, ^done, ^rest
      ^rest:; %v = add %t, 10; %f = first %v; %from = sub %t, 1; %s = shuffle %v, %from; %r = add %f, %s
      store global %own, %r; jump ^done
      ^done:; return`;
    expect(run(body)).toEqual([0, 0, 12, 24]);
  });

  test("knows its place in the workgroup and the grid", () => {
    const at = (op: string) =>
      run(`%r = ${op}; ${out("%r")}`, { fields: "waveSize=8", grid: [2, 3, 4], block: [2, 3, 2], bytes: 48 });
    expect(at("threadId x").join("")).toBe("010101010101");
    expect(at("threadId y").join("")).toBe("001122001122");
    expect(at("threadId z").join("")).toBe("000000111111");
    expect(at("laneId").join("")).toBe("012345670123");
    expect(["groupId x", "groupId y", "groupId z", "groupCount z", "groupSize y"].map((op) => at(op)[0])).toEqual([
      1,
      2,
      3,
      4,
      3,
    ]);
  });
});

describe("waves", () => {
  const fields = "waveSize=4 sharedBytes=8";

  test("wait at a barrier for all that have not ended", () => {
    const body = `%gone = ule 8, %t; branch %gone, ^done, ^stay
      ^stay:; %old = atomic add shared 0, 1; barrier; %r: i32 = load shared 0; store global %own, %r; jump ^done
      ^done:; return`;
    expect(run(body, { fields, block: [12] })).toEqual([8, 8, 8, 8, 8, 8, 8, 8, 0, 0, 0, 0]);
  });

  test("take turns, so that one may spin on another's flag", () => {
    const body = `%later = ule 4, %t; store shared 0, 7 if %later; jump ^spin
      ^spin:; %r: i32 = load shared 0 volatile; %wait = eq %r, 0; branch %wait, ^spin, ^done
      ^done:`;
    expect(run(`${body}; ${out("%r")}`, { fields, block: [8] })).toEqual(Array(8).fill(7));
  });
});

describe("calls", () => {
  const factorial = `function @f(%n: i32) -> i32 {
    ^entry:; %base = eq %n, 0; branch %base, ^one, ^more
    ^one:; return 1
    ^more:; %m = sub %n, 1; %x = call @f(%m); %r = mul %x, %n; return %r; }`;

  test("recurse, each lane to its own depth", () => {
    expect(run(`%r = call @f(%t); ${out("%r")}`, { rest: factorial, block: [6] })).toEqual([1, 1, 2, 6, 24, 120]);
  });

  test("have a limit of depth", () => {
    expect(() => run(`%r = call @f(-1); ${out("%r")}`, { rest: factorial })).toThrow("nested more than 1000 deep");
  });

  test("do not bring back a lane that they demoted", () => {
    const rest = "function @f(%n: i32) {; %c = eq %n, 1; demote if %c; return; }";
    expect(run(`call @f(%t); %r = ballot true; ${out("%r")}`, { rest })).toEqual([13, 0, 13, 13]);
    expect(run(`call @f(1); ${out("5")}`, { rest })).toEqual([0, 0, 0, 0]);
  });
});

test("a trap is an error with its instruction, workgroup and lane", () => {
  const body = "%g = groupId y; %sum = add %g, %t; %c = eq %sum, 41; trap if %c; return";
  const error = { name: "ExecutionError", group: [0, 2, 0], lane: 39, inst: expect.objectContaining({ op: Op.trap }) };
  expect(() => run(body, { grid: [1, 3], block: [40] })).toThrow(expect.objectContaining(error));
});

test("an endless loop comes back between slices, and is an error in the end", () => {
  const { module, launch } = smallKernel("jump ^loop; ^loop:; barrier; jump ^loop", { block: [64] });
  const interpreter = new Interpreter(module, launch, { maxSteps: 3e6 });
  expect(interpreter.advance()).toBe(false);
  expect(() => interpreter.advance()).toThrow(ExecutionError);
});

test("the budget of steps is for each workgroup", () => {
  expect(run(out("1"), { grid: [100], maxSteps: 200 })).toEqual([1, 1, 1, 1]);
  expect(() => run(out("1"), { maxSteps: 20 })).toThrow("endless loop");
});

test("a launch too large to interpret is refused", () => {
  expect(() => run("return", { grid: [65536, 65536] })).toThrow("grid: 17179869184 threads");
});

test("an undefined value is zero unless another word is asked for", () => {
  expect(run(`%r = add %t, undef; ${out("%r")}`, { block: [1] })).toEqual([0]);
  expect(run(`%r = add %t, undef; ${out("%r")}`, { block: [1], undefinedWord: 9 })).toEqual([9]);
});
