#version 460
// Nested loops with every way out, in which NAK moves the texture's handle from register to register.

layout(set = 0, binding = 0) uniform sampler2D wall;
layout(set = 0, binding = 1) uniform Lights { vec4 light[4]; ivec4 count; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec2 dx = dFdxFine(uv), dy = dFdyFine(uv), p = uv;
  vec4 sum = vec4(0);
  for (int i = 0; i < count.x; i++) {
    if (((at.x >> 2) + i) % 3 == 0) continue;
    for (int j = 0; j < (at.y & 3) + i; j++) {
      vec4 t = textureGrad(wall, p, dx, dy);
      p += 0.02 * t.xy;
      if (j == 3 && (at.x & 7) == 5) discard;
      if (j == 2 && (at.x & 7) == 2) { colour = t; return; }
      if (j > (at.x & 3)) break;
    }
    sum += light[i] * textureLod(wall, p, 0.0);
  }
  if ((at.y & 8) != 0) sum += 0.3 * textureLod(wall, uv.yx, 1.0); else if ((at.x & 16) != 0) sum.xy += 0.3 * uv;
  colour = sum;
}
