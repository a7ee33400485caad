#version 460
// Pairs one image from a PNG with three samplers.

layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler mirrored;
layout(binding = 2) uniform sampler blocky;
layout(binding = 3) uniform sampler bordered;
layout(location = 0) out vec4 colour;

void main() {
  vec2 at = gl_FragCoord.xy / 32 - vec2(1, 0.5);
  vec4 a = texture(sampler2D(picture, mirrored), at);
  vec4 b = texture(sampler2D(picture, blocky), at);
  vec4 c = texture(sampler2D(picture, bordered), at);
  colour = vec4(a.r, b.g, c.b, 1);
}
