#version 460
// Passes on a position in clip space and a texture coordinate.

layout(location = 0) in vec4 position;
layout(location = 1) in vec2 coordinate;
layout(location = 0) out vec2 uv;

void main() {
  gl_Position = position;
  uv = coordinate;
}
