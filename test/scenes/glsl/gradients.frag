#version 460
// Gives the sampler its own gradients, which differ by axis.

layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2DArray tiles;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec2 dx = vec2(gl_FragCoord.x / 400, 0.01), dy = vec2(-0.02, gl_FragCoord.y / 200);
  colour.r = textureGrad(albedo, uv, dx, dy).r;
  colour.g = textureGradOffset(albedo, uv, 3 * dFdxFine(uv), 2 * dFdyFine(uv), ivec2(2, -1)).g;
  colour.ba = textureGrad(tiles, vec3(uv, 1), dy, 0.5 * dx).ba;
}
