#version 460
// Reads an input away from the pixel's centre.

layout(push_constant) uniform Constants { vec2 offset; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(0.5 + 30 * (interpolateAtOffset(uv, offset) - uv), uv.x, 1);
}
