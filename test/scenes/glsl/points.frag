#version 460
// Shows where in its point a fragment is.

layout(location = 0) flat in float shade;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(gl_PointCoord, shade, 1);
}
