#version 460
// Slices a 3D texture at a slant.

layout(binding = 0) uniform sampler3D fog;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec3 at = vec3(uv, 0.7 * uv.x - 0.4 * uv.y);
  colour = vec4(texture(fog, at).rg, textureLod(fog, at.zxy, 1.25).b, 1);
}
