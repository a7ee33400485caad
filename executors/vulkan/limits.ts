/** What a device cannot run: by its own word, and by the known faults of lavapipe. */
import type { SpirvReflection } from "../../backends/spirv/reflection.ts";
import type { HostFault } from "../../pipeline/host.ts";
import { VulkanError } from "./error.ts";
import type { DeviceFacts } from "./protocol.ts";

const lavapipe = { driverId: 13, widestSubgroup: 16, widestInDraws: 8, deepestNest: 79, loopBudget: 65535 };

/** Mesa 22.3 has faults that 26.2 does not. The releases between are not known to be free of them. */
function isOld({ driverInfo }: DeviceFacts): boolean {
  return !(Number(/Mesa (\d+)/.exec(driverInfo)?.[1]) >= 26);
}

/** Refuses a device that gives wrong results, and gives the warnings for one that may. */
export function checkDevice(facts: DeviceFacts): string[] {
  const { name, driverId, driverInfo, subgroupSize } = facts;
  if (driverId !== lavapipe.driverId) return [];
  if (subgroupSize > lavapipe.widestSubgroup) {
    throw new VulkanError(
      `${name} reports subgroups of ${subgroupSize}, but gets those of more than ${lavapipe.widestSubgroup} wrong`,
      "set LP_NATIVE_VECTOR_WIDTH to 128, 256 or 512",
    );
  }
  if (!isOld(facts)) return [];
  return [
    `lavapipe of ${driverInfo} may silently leave a kernel's loops after ${lavapipe.loopBudget} iterations in all; ` +
    "Mesa 26 does not",
  ];
}

/**
 * The faults that code for a device must work round. lavapipe rounds wrongly when its vectors are wider than the CPU's,
 * and release 26 has room on its stack to pack 8 lanes only.
 */
export function faultsOf(facts: DeviceFacts): HostFault[] {
  if (facts.driverId !== lavapipe.driverId) return [];
  const faults: HostFault[] = ["endedWaves", "idleLoads", "rounding", "subgroupBarrier"];
  if (facts.subgroupSize > 8) faults.push("pack");
  if (isOld(facts)) faults.push("constantZeros", "loopResults");
  return faults;
}

function checkSubgroups(facts: DeviceFacts, size: number, invocations: number): void {
  const { name, subgroupSize, subgroupChoice } = facts;
  const { least, most, perGroup } = subgroupChoice ?? { least: subgroupSize, most: subgroupSize, perGroup: Infinity };
  if (size < least || size > most) {
    throw new VulkanError(
      `the code is for subgroups of ${size}, and ${name} has ${least === most ? least : `${least} to ${most}`}`,
      `compile it with \`--subgroup-size ${subgroupSize}\``,
    );
  }
  if (invocations > perGroup * size) {
    throw new VulkanError(
      `a workgroup needs ${invocations} invocations, and ${name} allows ${perGroup} subgroups of ${size}`,
    );
  }
}

function atMost({ name }: DeviceFacts, needed: number, limit: number, what: string): void {
  if (needed > limit) throw new VulkanError(`the launch needs ${needed} ${what}, and ${name} allows ${limit}`);
}

/** Throws a `VulkanError` unless the device can draw. */
export function checkDraws({ name, offers, driverId, subgroupSize }: DeviceFacts): void {
  if (!offers.includes("VK_QUEUE_GRAPHICS_BIT")) throw new VulkanError(`${name} has no queue that can draw`);
  if (driverId === lavapipe.driverId && subgroupSize > lavapipe.widestInDraws) {
    throw new VulkanError(`${name} crashes on a draw at this vector width`, "set LP_NATIVE_VECTOR_WIDTH to 128 or 256");
  }
}

/** Throws a `VulkanError` unless the device has all that a kernel or a stage needs. */
export function checkNeeds(facts: DeviceFacts, reflection: SpirvReflection): void {
  if (reflection.format !== "crosslane-spirv" || reflection.version !== 1) {
    throw new VulkanError("the reflection is not version 1 of crosslane's for SPIR-V", "compile the kernel again");
  }
  const missing = Object.values(reflection.requires).flat().filter((need) => !facts.offers.includes(need));
  if (missing.length > 0) throw new VulkanError(`the code needs ${missing.join(", ")}, which ${facts.name} lacks`);
  if (facts.driverId === lavapipe.driverId) {
    atMost(facts, reflection.nesting, lavapipe.deepestNest, "levels of nested control flow");
  }
}

/** Throws a `VulkanError` unless the device has room for a launch of this shape. */
export function checkFit(
  facts: DeviceFacts,
  subgroupSize: number | null,
  { invocations, sharedBytes, grid }: { invocations: number; sharedBytes: number; grid: readonly number[] },
): void {
  if (subgroupSize !== null) checkSubgroups(facts, subgroupSize, invocations);
  atMost(facts, invocations, facts.maxInvocations, "invocations in a workgroup");
  atMost(facts, sharedBytes, facts.maxSharedBytes, "bytes of shared memory");
  grid.forEach((groups, axis) => atMost(facts, groups, facts.maxGroups[axis], `workgroups along ${"xyz"[axis]}`));
}
