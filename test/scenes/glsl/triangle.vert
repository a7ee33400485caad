#version 460
// Makes a triangle from the vertex index alone.

layout(location = 0) out vec4 tint;

void main() {
  int n = gl_VertexIndex;
  gl_Position = vec4(n == 0 ? 0.125 : n == 1 ? 0.875 : -0.75, n == 0 ? -0.875 : 0.5 + 0.125 * n, 0, 1);
  tint = vec4(equal(ivec4(n), ivec4(0, 1, 2, n)));
}
