#version 460
// Compares depths in a 2D map, with a projection, in an array and in a cube.

layout(binding = 0) uniform sampler2DShadow sun;
layout(binding = 1) uniform sampler2DArrayShadow cascades;
layout(binding = 2) uniform samplerCubeShadow lamp;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  float depth = 0.25 + gl_FragCoord.y / 128;
  colour.r = texture(sun, vec3(uv, depth));
  colour.g = texture(cascades, vec4(uv, int(gl_FragCoord.x) / 48, depth));
  colour.b = texture(lamp, vec4(uv * 4 - 2, 0.9, depth));
  colour.a = 0.5 + 0.25 * (textureProj(sun, vec4(uv.yx, depth, 1) * (1 + uv.x)) + textureLod(sun, vec3(-uv, depth), 0));
}
