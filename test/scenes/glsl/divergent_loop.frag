#version 460
// Samples in a loop that each pixel leaves at its own time.

layout(binding = 0) uniform sampler2D albedo;
layout(push_constant) uniform Constants { vec2 stride; int most; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec2 dx = dFdxFine(uv), dy = dFdyFine(uv);
  vec4 sum = vec4(0);
  int taps = 0;
  while (taps < most) {
    sum += textureGrad(albedo, uv + taps * stride, dx * (1 + taps), dy);
    if (++taps > (pixel.x ^ pixel.y) % 7) break;
    if (((pixel.x + taps) & 3) == 0) continue;
    sum.b += 0.25 * textureLod(albedo, uv.yx, taps).r;
  }
  colour = sum / taps;
}
