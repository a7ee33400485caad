#version 460
// Cuts holes by a texture, after the derivatives that shade their rims.

layout(binding = 0) uniform sampler2D mask;
layout(push_constant) uniform Constants { vec4 tint; float cutoff; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec4 texel = texture(mask, uv);
  float rim = fwidthFine(texel.a);
  if (texel.a < cutoff) discard;
  colour = vec4(mix(tint.rgb, texel.rgb, clamp((texel.a - cutoff) / (3 * rim + 0.05), 0, 1)), 1);
}
