#version 460
// Gathers each component, with fixed and computed offsets, and with a comparison.

layout(binding = 0) uniform sampler2D noise;
layout(binding = 1) uniform sampler2DShadow depths;
layout(binding = 2) uniform sampler2DArray layers;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec2 at = gl_FragCoord.xy / vec2(64, 32);
  switch (pixel.x / 16) {
    case 0: colour = textureGather(noise, at); break;
    case 1: colour = textureGather(noise, at, 2); break;
    case 2: colour = textureGatherOffset(noise, at, ivec2(-3, 2), 1); break;
    case 3: colour = textureGatherOffset(noise, at, pixel % 5 - 2, 3); break;
    case 4: colour = textureGather(depths, at, 0.5); break;
    default: colour = textureGather(layers, vec3(at, pixel.y / 32), 1);
  }
}
