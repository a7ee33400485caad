#version 460
// Bends two planes through each other by writing their depth.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec2 ripple = abs(fract(gl_FragCoord.xy / 32) - 0.5);
  gl_FragDepth = gl_FragCoord.z + (uv.x > 1.5 ? ripple.x : ripple.y) * 0.5;
  colour = vec4(uv.x / 3, uv.y, gl_FragCoord.z, 1);
}
