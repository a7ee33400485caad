#version 460
// Sends one coordinate out in each mode of interpolation.

layout(location = 0) in vec4 position;
layout(location = 1) in vec2 coordinate;
layout(location = 0) out vec2 correct;
layout(location = 1) noperspective out vec2 linear;
layout(location = 2) centroid out vec2 inside;
layout(location = 3) flat out ivec2 first;

void main() {
  gl_Position = position;
  correct = linear = inside = coordinate;
  first = ivec2(gl_VertexIndex + 1, -1 - gl_VertexIndex);
}
