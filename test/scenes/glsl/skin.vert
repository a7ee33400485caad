#version 460
// Blends two bones from a storage buffer, and sends an array, a packed location and the bits of a NaN.

layout(set = 1, binding = 0) readonly buffer Bones { mat4 bones[]; };
layout(set = 0, binding = 1) buffer Log { int log_[]; };
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 coordinate;
layout(location = 3) in uvec2 joints;
layout(location = 0) centroid out vec2 uv;
layout(location = 0, component = 2) centroid out float glow;
layout(location = 1) out vec4 parts[3];
layout(location = 7) flat out uint tag;
void main() {
  gl_Position = mix(bones[joints.x] * position, bones[joints.y] * position, 0.25);
  uv = coordinate; glow = coordinate.x * coordinate.y;
  for (int i = 0; i < 3; i++) parts[i] = vec4(coordinate.yx * (i + 1) / 3.0, 0.25 * i, 1);
  tag = 0x7fa00001u + joints.y;
  atomicMax(log_[gl_VertexIndex], int(joints.x) * 100 + 0x7f004000);
}
