#version 460
// Runs once for each sample, and masks some out.

layout(location = 0) sample in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(abs(fract(uv.x * 12) * 2 - 1), gl_SampleID == 1 ? uv.y : 0.5, gl_SampleID * 0.25, 1);
  gl_SampleMask[0] = int(gl_FragCoord.x) / 8 | 1;
}
