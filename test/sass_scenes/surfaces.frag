#version 460
// Updates surfaces with and without a sign, and asks for their sizes.

layout(binding = 0, r32i) uniform iimage2D least;
layout(binding = 1, r32ui) uniform uimage3D most;
layout(binding = 2, rg16i) uniform iimage1DArray lines;
layout(binding = 3, r32ui) uniform uimage2D swapped;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  imageAtomicMin(least, pixel / 4, pixel.x - 3 * pixel.y);
  imageAtomicMax(most, ivec3(pixel / 8, pixel.x & 1), 2 * pixel.x);
  uint seen = imageLoad(swapped, pixel).x;
  uint old = imageAtomicCompSwap(swapped, pixel, seen + (pixel.x & 1), 3 * pixel.y);
  ivec4 texel = imageLoad(lines, ivec2(pixel.x % 16, pixel.y % 3));
  colour = vec4(old & 255, (texel.x + texel.y) & 255, imageSize(lines).y + imageSize(most).z + imageSize(swapped).x, 255) / 255;
}
