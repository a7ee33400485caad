/** The Vulkan loader, and the ways to call it. Every handle is taken to be 64 bits wide, as on a 64-bit system. */
import process from "node:process";
import koffi from "koffi";
import { VulkanError } from "../error.ts";

/** A Vulkan object. */
export type Handle = bigint;

/** What to tell a user who has no loader or no driver. */
export const installHelp: string =
  "install the Vulkan loader and your GPU's driver, or Mesa's lavapipe, which needs no GPU " +
  "(Debian and Ubuntu: `apt install libvulkan1 mesa-vulkan-drivers`); VK_DRIVER_FILES names a driver that is " +
  "installed elsewhere; `--on interpreter` needs none";

// Drivers compile shaders on the calling thread, with deep recursion.
const stackBytes = 16 << 20;
koffi.config({ sync_stack_size: stackBytes, async_stack_size: stackBytes });

function openLoader(): ReturnType<typeof koffi.load> {
  const names: Record<string, string> = { win32: "vulkan-1.dll", darwin: "libvulkan.1.dylib" };
  const name = process.env.CROSSLANE_VULKAN_LOADER || (names[process.platform] ?? "libvulkan.so.1");
  try {
    return koffi.load(name);
  } catch {
    throw new VulkanError(`cannot load ${name}, the Vulkan loader`, installHelp);
  }
}

const loader = openLoader();

/** Each command's parameters: `h` is a handle or a size, `u` a 32-bit integer, and `p` a pointer. */
const signatures = {
  vkCreateInstance: "ppp",
  vkEnumeratePhysicalDevices: "hpp",
  vkEnumerateDeviceExtensionProperties: "hppp",
  vkGetPhysicalDeviceProperties: "hp",
  vkGetPhysicalDeviceProperties2: "hp",
  vkGetPhysicalDeviceFeatures2: "hp",
  vkGetPhysicalDeviceMemoryProperties: "hp",
  vkGetPhysicalDeviceQueueFamilyProperties: "hpp",
  vkCreateDevice: "hppp",
  vkGetDeviceQueue: "huup",
  vkCreateCommandPool: "hppp",
  vkAllocateCommandBuffers: "hpp",
  vkResetCommandPool: "hhu",
  vkBeginCommandBuffer: "hp",
  vkEndCommandBuffer: "h",
  vkQueueSubmit: "huph",
  vkQueueWaitIdle: "h",
  vkCreateBuffer: "hppp",
  vkDestroyBuffer: "hhp",
  vkGetBufferMemoryRequirements: "hhp",
  vkGetBufferDeviceAddress: "hp",
  vkAllocateMemory: "hppp",
  vkFreeMemory: "hhp",
  vkBindBufferMemory: "hhhh",
  vkMapMemory: "hhhhup",
  vkCreateShaderModule: "hppp",
  vkDestroyShaderModule: "hhp",
  vkCreatePipelineLayout: "hppp",
  vkDestroyPipelineLayout: "hhp",
  vkCreateComputePipelines: "hhuppp",
  vkDestroyPipeline: "hhp",
  vkCmdCopyBuffer: "hhhup",
  vkCmdPipelineBarrier: "huuuupupup",
  vkCmdBindPipeline: "huh",
  vkCmdPushConstants: "hhuuup",
  vkCmdDispatch: "huuu",
  vkGetPhysicalDeviceFormatProperties: "hup",
  vkGetPhysicalDeviceImageFormatProperties: "huuuuup",
  vkCreateImage: "hppp",
  vkDestroyImage: "hhp",
  vkGetImageMemoryRequirements: "hhp",
  vkBindImageMemory: "hhhh",
  vkCreateImageView: "hppp",
  vkDestroyImageView: "hhp",
  vkCreateBufferView: "hppp",
  vkDestroyBufferView: "hhp",
  vkCreateSampler: "hppp",
  vkDestroySampler: "hhp",
  vkCreateDescriptorSetLayout: "hppp",
  vkDestroyDescriptorSetLayout: "hhp",
  vkCreateDescriptorPool: "hppp",
  vkDestroyDescriptorPool: "hhp",
  vkAllocateDescriptorSets: "hpp",
  vkUpdateDescriptorSets: "hupup",
  vkCreateRenderPass: "hppp",
  vkDestroyRenderPass: "hhp",
  vkCreateFramebuffer: "hppp",
  vkDestroyFramebuffer: "hhp",
  vkCreateGraphicsPipelines: "hhuppp",
  vkCmdCopyBufferToImage: "hhhuup",
  vkCmdCopyImageToBuffer: "hhuhup",
  vkCmdBindDescriptorSets: "huhuupup",
  vkCmdBindVertexBuffers: "huupp",
  vkCmdBindIndexBuffer: "hhhu",
  vkCmdBeginRenderPass: "hpu",
  vkCmdEndRenderPass: "h",
  vkCmdDraw: "huuuu",
  vkCmdDrawIndexed: "huuuuu",
  vkCreateQueryPool: "hppp",
  vkCmdResetQueryPool: "hhuu",
  vkCmdWriteTimestamp: "huhu",
  vkGetQueryPoolResults: "hhuuhphu",
} as const;

/** The name of a command. */
export type Command = keyof typeof signatures;
type Native = ReturnType<typeof loader.func>;

const parameterTypes: Record<string, string> = { h: "uint64_t", u: "uint32_t", p: "void *" };
const bound = new Map<Command, Native>();

function native(command: Command): Native {
  if (!bound.has(command)) {
    const result = command === "vkGetBufferDeviceAddress" ? "uint64_t" : "int32_t";
    bound.set(command, loader.func(command, result, [...signatures[command]].map((letter) => parameterTypes[letter])));
  }
  return bound.get(command)!;
}

/** The errors of `VkResult`, from -1 down. */
const errors = [
  "OUT_OF_HOST_MEMORY",
  "OUT_OF_DEVICE_MEMORY",
  "INITIALIZATION_FAILED",
  "DEVICE_LOST",
  "MEMORY_MAP_FAILED",
  "LAYER_NOT_PRESENT",
  "EXTENSION_NOT_PRESENT",
  "FEATURE_NOT_PRESENT",
  "INCOMPATIBLE_DRIVER",
  "TOO_MANY_OBJECTS",
  "FORMAT_NOT_SUPPORTED",
  "FRAGMENTED_POOL",
  "UNKNOWN",
];

function expectSuccess(command: Command, result: number): void {
  if (result >= 0) return;
  const name = errors[-1 - result];
  throw new VulkanError(`${command} failed with ${name === undefined ? `VkResult ${result}` : `VK_ERROR_${name}`}`);
}

/** Calls a command that has no `VkResult`. What it gives means something only if the command returns an address. */
export function call(command: Command, ...parameters: unknown[]): number | bigint {
  return native(command)(...parameters);
}

/** Calls a command that has a `VkResult`, and throws a `VulkanError` for a failure. */
export function check(command: Command, ...parameters: unknown[]): void {
  expectSuccess(command, native(command)(...parameters));
}

/** The same on another thread, for a command that may take long: this one must stay free to see its parent go. */
export async function checkSlow(command: Command, ...parameters: unknown[]): Promise<void> {
  const result = await new Promise<number>((resolve, reject) => {
    native(command).async(...parameters, (error: unknown, result: number) => error ? reject(error) : resolve(result));
  });
  expectSuccess(command, result);
}

/** The same for a command whose last parameter receives a handle. */
export function create(command: Command, ...parameters: unknown[]): Handle {
  const made = new BigUint64Array(1);
  check(command, ...parameters, made);
  return made[0];
}

/** Zeroed memory whose address stays valid for the life of the process, for structures that the driver links and fills. */
export function pinned(bytes: number): { readonly address: bigint; readonly view: DataView } {
  const address: bigint = koffi.alloc("uint8_t", bytes);
  return { address, view: new DataView(koffi.view(address, bytes)) };
}

/** The bytes of mapped memory. */
export function mapped(address: bigint, bytes: number): Uint8Array {
  return new Uint8Array(koffi.view(address, bytes));
}
