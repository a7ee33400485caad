import { Buffer } from "node:buffer";
import { expect, test } from "vitest";
import { frame, unframe } from "../../executors/framing.ts";
import type { Reply } from "../../executors/vulkan/protocol.ts";

test.each([1, 3, 14, 50, 1000])("messages survive chunks of %i bytes and a driver's own output", (size) => {
  const sent = [{ output: "first" }, { message: "x".repeat(100) }, { output: "\0crosslane\0" }];
  const noise = Buffer.from("WARNING: lavapipe is not a conformant vulkan implementation\n");
  const stream = Buffer.concat([noise, frame(sent[0]), frame(sent[1]), noise, frame(sent[2]), noise]);
  const received: Reply[] = [], feed = unframe<Reply>((reply) => received.push(reply));
  for (let at = 0; at < stream.length; at += size) feed(stream.subarray(at, at + size));
  expect(received).toEqual(sent);
});
