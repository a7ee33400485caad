#version 460
// Looks all the way round two cube maps, one of them at a given level.

layout(binding = 0) uniform samplerCube sky;
layout(binding = 1) uniform samplerCube blurred;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec2 p = uv * 4 - 2;
  vec3 direction = vec3(2 * p, 1 - dot(p, p));
  colour = vec4(texture(sky, direction).rg, textureLod(blurred, direction.zxy, 2 * uv.x).b, 1);
}
