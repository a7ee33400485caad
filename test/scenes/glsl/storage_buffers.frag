#version 460
// Reads, writes and counts in storage buffers. Helper lanes and discarded pixels must leave no trace there.

layout(binding = 0) readonly buffer Palette { vec4 palette[]; };
layout(binding = 1) writeonly buffer Copy { uint copy[]; };
layout(binding = 2) buffer Counts { uint counts[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  colour = palette[(pixel.x / 8 + pixel.y / 8) % palette.length()] + vec4(0, 0, 8 * dFdxFine(uv.x), 0);
  if ((pixel.x & pixel.y & 4) != 0) discard;
  copy[pixel.y * 96 + pixel.x] = packUnorm4x8(vec4(uv, colour.r, 1));
  atomicAdd(counts[pixel.y / 4 * 96 + pixel.x], 0x3f102030u);
}
