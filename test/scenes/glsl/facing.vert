#version 460
// Cuts a corner off with a clip distance.

layout(location = 0) in vec4 position;
layout(location = 1) in vec2 coordinate;
layout(location = 0) out vec2 uv;
out float gl_ClipDistance[1];

void main() {
  gl_Position = position;
  gl_ClipDistance[0] = coordinate.x + coordinate.y - 0.375;
  uv = coordinate;
}
