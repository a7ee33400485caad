#version 460
// Takes its level from the quad, from the quad with a bias, and from a number.

layout(binding = 0) uniform sampler2D albedo;
layout(push_constant) uniform Constants { float bias; float levelStep; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec4 plain = texture(albedo, uv);
  vec4 biased = texture(albedo, uv, bias);
  vec4 chosen = textureLod(albedo, uv, gl_FragCoord.y * levelStep);
  colour = gl_FragCoord.x < 32 ? plain : gl_FragCoord.x < 64 ? biased : chosen;
}
