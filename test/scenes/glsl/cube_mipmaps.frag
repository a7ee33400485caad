#version 460
// Takes a cube map's level from the quad, as a reflection does.

layout(binding = 0) uniform samplerCube sky;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec2 p = uv * 4 - 2;
  vec3 direction = vec3(2 * p, 1 - dot(p, p));
  colour = vec4(texture(sky, direction).rg, texture(sky, direction.yzx, 1).b, 1);
}
