/** The words of a scene file that stand for members of Vulkan's enumerations. */

/** The choices of each key, in the order of Vulkan's numbers for them. */
export const choices = {
  topology: ["points", "lines", "lineStrip", "triangles", "triangleStrip"],
  cull: ["none", "front", "back"],
  compare: ["never", "less", "equal", "lessOrEqual", "greater", "notEqual", "greaterOrEqual", "always"],
  filter: ["nearest", "linear"],
  wrap: ["repeat", "mirror", "clamp", "border"],
  shape: ["1d", "2d", "3d", "cube", "1dArray", "2dArray", "cubeArray", "buffer"],
} as const;
