#version 460
// A kernel that samples one image, blurs it through shared memory, and writes another and a texel buffer.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) writeonly uniform image2D blurred;
layout(binding = 2, r32ui) uniform uimageBuffer counts;
layout(push_constant) uniform Constants { vec2 scale; float level; };
shared vec4 tile[8][8];

void main() {
  uvec2 own = gl_LocalInvocationID.xy, pixel = gl_GlobalInvocationID.xy;
  tile[own.y][own.x] = textureLod(source, (pixel + 0.5) * scale, level);
  barrier();
  vec4 sum = 2 * tile[own.y][own.x] + tile[own.y][own.x ^ 1] + tile[7 - own.y][own.x];
  imageStore(blurred, ivec2(pixel), sum / 4);
  imageAtomicAdd(counts, int(gl_WorkGroupID.x), own.x + gl_WorkGroupID.x);
}
