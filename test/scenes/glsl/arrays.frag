#version 460
// Samples a 2D array, whose layer is rounded and clamped, and the two 1D forms.

layout(binding = 0) uniform sampler2DArray tiles;
layout(binding = 1) uniform sampler1D ramp;
layout(binding = 2) uniform sampler1DArray ramps;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  float layer = gl_FragCoord.x / 16 - 1;
  colour = vec4(texture(tiles, vec3(uv, layer)).rg, texture(ramp, uv.y).b, texture(ramps, vec2(uv.x, layer)).a);
}
