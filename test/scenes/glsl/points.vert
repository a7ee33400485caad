#version 460
// Makes a grid of points of different sizes.

layout(location = 0) flat out float shade;

void main() {
  int n = gl_VertexIndex;
  gl_Position = vec4(n % 4 * 0.5 - 0.75, n / 4 * 0.625 - 0.625, 0, 1);
  gl_PointSize = 6 + 2 * (n % 7);
  shade = n / 11.0;
}
