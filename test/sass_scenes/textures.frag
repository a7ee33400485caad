#version 460
// Has a band for each of the rarer texture instructions.

layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2DArray tiles;
layout(binding = 2) uniform sampler1DArray lines;
layout(binding = 3) uniform sampler3D fog;
layout(binding = 4) uniform samplerCube sky;
layout(binding = 5) uniform samplerCubeShadow lamp;
layout(binding = 6) uniform sampler2DArrayShadow cascades;
layout(binding = 7) uniform sampler1D line;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

const ivec2 spread[4] = { ivec2(-3, 2), ivec2(4, 1), ivec2(0, -5), ivec2(7, 7) };

void main() {
  int y = int(gl_FragCoord.y);
  vec3 direction = vec3(2 * uv - 1, 0.6);
  vec4 bands[12] = {
    textureGatherOffsets(plain, uv, spread, 2),
    textureGatherOffset(plain, uv, ivec2(y % 7 - 3, y % 5 - 2), 0),
    textureGradOffset(tiles, vec3(uv, y % 3), vec2(0.1, 0), vec2(0, 0.05), ivec2(-2, 3)),
    texture(lines, vec2(uv.x, y % 3)),
    textureOffset(fog, vec3(uv, 0.3), ivec3(1, -1, 2), 0.5),
    textureGather(sky, direction, 1),
    vec4(texture(lamp, vec4(direction, uv.x))),
    vec4(textureOffset(cascades, vec4(uv, y % 3, uv.y), ivec2(1, 2))),
    vec4(vec3(textureSize(lines, 0), textureSize(line, 1)) / 20, 1),
    texelFetch(line, y % 8, 1) + 0.2 * texelFetch(line, y % 8, 0),
    texelFetchOffset(tiles, ivec3(y % 4, 2, y % 3), 1, ivec2(1, 2)),
    textureGatherOffset(cascades, vec3(uv, 1), 0.5, ivec2(2, 1)),
  };
  colour = bands[int(gl_FragCoord.x) / 8];
}
