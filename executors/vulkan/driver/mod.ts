/** The code that calls the Vulkan driver. Importing it loads koffi and the Vulkan loader. */
export { Arena } from "./arena.ts";
export { dispatch } from "./compute.ts";
export { draw } from "./drawing.ts";
export { chooseDevice } from "./physical_device.ts";
export { Queue } from "./queue.ts";
