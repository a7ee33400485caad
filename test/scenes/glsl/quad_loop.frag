#version 460
// Samples with an implicit level in a loop that each quad leaves at its own time.

layout(binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 quad = ivec2(gl_FragCoord.xy) / 2;
  int octaves = 1 + (quad.x + 3 * quad.y) % 4;
  vec2 at = uv;
  vec4 sum = vec4(0);
  for (int n = 0; n < octaves; n++) {
    sum += texture(albedo, at);
    at = at.yx * 1.75 + 0.125;
  }
  colour = sum / octaves;
}
