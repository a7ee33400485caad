#version 460
// Picks an attribute and a varying by an index, and clips a corner.

layout(location = 0) in vec4 attributes[2];
layout(location = 0) out vec4 varyings[4];
out float gl_ClipDistance[1];

void main() {
  gl_Position = attributes[0];
  for (int n = 0; n < 4; n++) varyings[n] = vec4(attributes[1].xy, 0.2 * n, 1);
  varyings[gl_VertexIndex & 3] = 0.3 * abs(attributes[gl_VertexIndex & 1]);
  gl_ClipDistance[0] = attributes[1].x + attributes[1].y - 0.4;
}
