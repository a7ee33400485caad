#version 460
// Takes each kind of derivative of a value that is not linear.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec2 p = gl_FragCoord.xy;
  float height = fract(p.x * p.y / 64) + uv.x * uv.y;
  colour = 0.5 + 0.5 * vec4(dFdxFine(height), dFdyFine(height), 20 * dFdxCoarse(uv.x * uv.y), 20 * dFdyCoarse(uv.y));
}
