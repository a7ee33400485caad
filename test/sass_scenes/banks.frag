#version 460
// Has more uniform buffers than there are banks, so that it reaches them by tables and by handles, in a loop too.

#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15) F(16) F(17)
#define DECLARE(N) layout(set = N % 3, binding = N) uniform Block##N { vec4 rows##N[4]; };
#define ADD(N) colour += 0.02 * rows##N[N % 3 == 0 ? band : N % 3 == 1 ? n : 1].x;
#define START(N) colour.b += 0.02 * rows##N[N % 2 == 0 ? band : 2].x;

EACH(DECLARE)
layout(set = 3, binding = 0) uniform sampler2D albedo;
layout(set = 3, binding = 1) buffer Tints { float tints[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  int band = int(gl_FragCoord.x) / 8 % 4;
  colour = vec4(0);
  EACH(START)
  for (int n = 0; n <= int(gl_FragCoord.y) / 16; n++) {
    colour += 0.2 * textureOffset(albedo, uv * (n + 1), ivec2(1, -2)) * tints[n];
    EACH(ADD)
  }
}
