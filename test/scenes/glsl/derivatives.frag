#version 460
// Takes each kind of derivative. A coarse one may be fine, so its argument is linear in each quad.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec2 p = gl_FragCoord.xy;
  float height = fract(p.x * p.y / 64) + uv.x * uv.y;
  float slope = dot(p, floor(p.yx / 8) / 16 - 0.25);
  colour = 0.5 + 0.5 * vec4(dFdxFine(height), dFdyFine(height), dFdxCoarse(slope), dFdyCoarse(slope));
}
