#version 460
// Fetches texels of each number type, from levels, layers, slices and a texel buffer.

layout(binding = 0) uniform sampler2D floats;
layout(binding = 1) uniform usampler2DArray unsigneds;
layout(binding = 2) uniform isampler3D signeds;
layout(binding = 3) uniform samplerBuffer row;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  int level = pixel.x / 32;
  colour.r = texelFetch(floats, (pixel & 15) >> level, level).g;
  colour.g = texelFetch(unsigneds, ivec3(pixel / 2 & 7, level), 0).b / 255.0;
  colour.b = texelFetch(signeds, ivec3(pixel & 7, pixel.y / 16), 0).r / 256.0 + 0.5;
  colour.a = texelFetch(row, (pixel.x + pixel.y) & 31).a;
}
