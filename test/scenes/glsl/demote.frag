#version 460
#extension GL_EXT_demote_to_helper_invocation : require
// Drops single pixels and whole quads, and then takes derivatives, for which the dropped ones must still run.

layout(binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  if ((pixel.x + 2 * pixel.y) % 5 == 0 || (pixel.x / 6 + pixel.y / 6) % 4 == 0) demote;
  vec2 warped = 2 * uv + 0.2 * texture(albedo, uv).rg;
  float dropped = helperInvocationEXT() ? 1 : 0;
  colour = vec4(texture(albedo, warped).r, 0.5 + 4 * dFdxFine(warped.x), abs(dFdyFine(dropped)), 1);
}
