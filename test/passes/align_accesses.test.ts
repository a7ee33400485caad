import { test } from "vitest";
import { alignAccesses } from "../../passes/align_accesses.ts";
import { expectRewrite } from "./rewriting.ts";

const loads = (...alignments: number[]) =>
  `kernel @k {
    argument buffer
    argument value bytes=8
    %args = arguments
    %buffer: i64 = load constant %args align=${alignments[0]}
    %value: i64 = load constant %args + 8 align=${alignments[1]}
    %lane = laneId
    %index = shl %lane, 3
    %wide: i64 = zext %index
    %element = add %buffer, %wide
    %a: i64 = load global %element align=${alignments[2]} volatile
    %b: i32 = load global %element + 6 align=${alignments[3]}
    %c: i32 = load global %value align=${alignments[4]}
    %odd = or %index, 1
    %d: i8 = load shared %odd - 1 align=${alignments[5]}
    %guard = ult %lane, 7
    %masked = select %guard, %index, %c
    %sum = add %masked, %index
    %other = ult %c, 7
    %both = and %guard, %other
    store shared %sum, %b align=${alignments[6]} if %both
    store shared %sum, %b align=${alignments[7]} if %other
    return
  }`;

test("alignment rises to what the address and its offset prove, and no further", () => {
  expectRewrite(alignAccesses, loads(1, 1, 1, 1, 1, 1, 1, 1), loads(16, 8, 4, 2, 1, 8, 8, 1));
});

test("an alignment that was promised stays", () => {
  expectRewrite(alignAccesses, loads(16, 8, 8, 2, 2, 8, 8, 4));
});
