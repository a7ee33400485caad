#version 460
// Builds a grid from the vertex index, and colours it from a texture and a storage buffer.

layout(binding = 0) uniform sampler2D land;
layout(binding = 1) readonly buffer Rows { float shifts[]; };
layout(location = 0) out vec4 tint;

void main() {
  ivec2 knot = ivec2(gl_VertexIndex / 2, gl_InstanceIndex + gl_VertexIndex % 2);
  gl_Position = vec4(knot.x / 8.0 - 1 + shifts[knot.y], knot.y / 4.0 - 1, 0, 1);
  tint = vec4(textureLod(land, knot / vec2(16, 8), 0.5).rg, texelFetch(land, knot, 0).b, 1);
}
