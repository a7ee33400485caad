#version 460
// Chooses a cube of an array by the pixel.

layout(binding = 0) uniform samplerCubeArray skies;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec2 p = uv * 4 - 2;
  colour = textureLod(skies, vec4(2 * p, 1 - dot(p, p), int(gl_FragCoord.x) / 8 % 3), 0);
}
