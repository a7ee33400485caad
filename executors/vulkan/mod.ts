/** The Vulkan runner. The native module and the driver are loaded only in a process of their own. */
export { type Buffers, decodeLaunch, type Launch, parseLaunch } from "../launch.ts";
export { decodeGuest, type SceneGuest } from "../scene/guest.ts";
export { decodeScene, type Scene } from "../scene/scene.ts";
export { openVulkan, type VulkanDevice, type VulkanOptions } from "./device.ts";
export { VulkanError } from "./error.ts";
export type { Shader } from "./shader.ts";
