#version 460
// Reads attributes in the formats that games use.

layout(location = 0) in vec2 position;
layout(location = 1) in vec4 bytes;
layout(location = 2) in vec4 halves;
layout(location = 3) in vec4 tens;
layout(location = 4) in uvec2 shorts;
layout(location = 5) in ivec4 signeds;
layout(location = 6) in vec4 swapped;
layout(location = 7) in vec4 single;
layout(location = 0) out vec4 bands[4];

void main() {
  gl_Position = vec4(position, 0, 1);
  bands[0] = vec4(bytes.rg, swapped.rb);
  bands[1] = halves;
  bands[2] = tens;
  bands[3] = vec4(shorts.y / 60000.0, signeds.xw / 256.0 + 0.5, single.x * single.w + single.y);
}
