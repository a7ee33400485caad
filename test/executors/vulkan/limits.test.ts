import { expect, test } from "vitest";
import { checkDevice, checkDraws, faultsOf } from "../../../executors/vulkan/limits.ts";
import type { DeviceFacts } from "../../../executors/vulkan/protocol.ts";

const device = (driverId: number, driverInfo: string, subgroupSize: number): DeviceFacts => ({
  name: "device",
  driverId,
  driverInfo,
  subgroupSize,
  offers: [],
  subgroupChoice: null,
  maxSharedBytes: 32768,
  maxInvocations: 1024,
  maxGroups: [65535, 65535, 65535],
});
const radv = 3, lavapipe = 13;

test("an old lavapipe gets a warning about its loop cap, and more cures", () => {
  const old = device(lavapipe, "Mesa 22.3.6 (LLVM 15.0.6)", 8),
    recent = device(lavapipe, "Mesa 26.2.0 (LLVM 23.1.1)", 8);
  expect(checkDevice(old)).toEqual([expect.stringContaining("65535 iterations")]);
  expect(checkDevice(recent)).toEqual([]);
  expect(faultsOf(old).filter((fault) => !faultsOf(recent).includes(fault))).toEqual(["constantZeros", "loopResults"]);
});

test("a GPU of the same Mesa release pays for none of lavapipe's faults", () => {
  const gpu = device(radv, "Mesa 22.3.6", 64);
  expect([checkDevice(gpu), faultsOf(gpu)]).toEqual([[], []]);
});

test("a draw needs a graphics queue, and on lavapipe no more than 8 lanes", () => {
  const offers = ["VK_QUEUE_GRAPHICS_BIT"];
  expect(() => checkDraws(device(radv, "", 64))).toThrow("no queue that can draw");
  expect(() => checkDraws({ ...device(radv, "", 64), offers })).not.toThrow();
  expect(() => checkDraws({ ...device(lavapipe, "", 16), offers })).toThrow("crashes on a draw at this vector width");
});
