#version 460
// Picks a varying, a local and a constant by an index, and interpolates at a sample.

layout(location = 0) in vec4 varyings[4];
layout(location = 0) out vec4 colour;

const float table[7] = { 0.1, 0.9, 0.3, 0.5, 0.2, 0.7, 0.4 };

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float locals[9];
  for (int n = 0; n < 9; n++) locals[n] = varyings[0].x * n / 9;
  locals[pixel.x % 9] = table[pixel.x % 7];
  float slope = interpolateAtSample(varyings[1].x, pixel.x & 3) - varyings[1].x;
  colour = vec4(varyings[pixel.x / 8 & 3].r, 0.5 + 30 * slope, locals[pixel.y % 9], bitCount(gl_SampleMaskIn[0]) / 4.0);
  gl_SampleMask[0] = pixel.y & 15;
}
