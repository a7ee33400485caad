#version 460
// Loads, stores and counts in storage images.

layout(binding = 0, rgba8) readonly uniform image2D source;
layout(binding = 1, rgba8) writeonly uniform image2D mirror;
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3, rgba16f) writeonly uniform image2DArray halves;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  colour = imageLoad(source, pixel % imageSize(source));
  imageStore(mirror, ivec2(95 - pixel.x, pixel.y), vec4(uv, colour.b, 1));
  imageAtomicAdd(counts, pixel / ivec2(2, 4), 30u);
  imageStore(halves, ivec3(pixel.x, pixel.y / 2, pixel.y & 1), vec4(uv.yx, pixel.y & 1, 1));
}
