#version 460
// Transforms by a matrix from a uniform buffer.

layout(binding = 0) uniform Camera { mat4 transform; vec2 scroll; };
layout(push_constant) uniform Constants { float zoom; };
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 coordinate;
layout(location = 0) out vec2 uv;

void main() {
  gl_Position = transform * position;
  uv = coordinate * zoom + scroll;
}
