#version 460
// Writes five targets of different formats.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 bytes;
layout(location = 1) out vec4 halves;
layout(location = 2) out uvec4 unsigneds;
layout(location = 3) out vec2 floats;
layout(location = 4) out ivec4 signeds;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  bytes = vec4(uv, 0.25, 1);
  halves = vec4(1 - uv, uv.x * uv.y, 0.75);
  unsigneds = uvec4(2 * pixel, 3 * (pixel.x ^ pixel.y) & 255, 255);
  floats = uv.yx * uv.yx;
  signeds = ivec4(pixel - 48, pixel.x - pixel.y, 127);
}
