/** How the Vulkan runner fails. */

/** There is no usable device, the device cannot run a launch, or its driver crashed or hung. */
export class VulkanError extends Error {
  override readonly name = "VulkanError";
  /** What the user can do about it. */
  readonly help: string | undefined;

  constructor(message: string, help?: string) {
    super(message);
    this.help = help;
  }
}
