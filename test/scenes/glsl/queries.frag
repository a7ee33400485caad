#version 460
// Shows sizes, level counts and the level that sampling would take.

layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2DArray tiles;
layout(binding = 2) uniform sampler3D fog;
layout(binding = 3) uniform samplerCube sky;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  int band = int(gl_FragCoord.x) / 16, level = int(gl_FragCoord.y) / 22;
  vec2 taken = textureQueryLod(albedo, 4 * uv);
  ivec3 size = band == 0 ? ivec3(textureSize(albedo, 0), textureQueryLevels(albedo))
             : band == 1 ? textureSize(tiles, 0)
             : band == 2 ? textureSize(fog, 1)
             : ivec3(textureSize(sky, 2), textureQueryLevels(sky));
  colour = vec4(band < 4 ? vec3(size + level) / 36 : vec3(taken / 5, 0), 1);
}
