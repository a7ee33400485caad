#version 460
// Places indexed copies of a shape, by an attribute of the instance and by its index.

layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 placement;
layout(location = 0) out vec4 tint;

void main() {
  gl_Position = vec4(corner * placement.z + placement.xy, 0, 1);
  tint = vec4(gl_InstanceIndex / 8.0, gl_VertexIndex / 6.0, (gl_BaseInstance + 2 * gl_BaseVertex) / 8.0, 0.75);
}
