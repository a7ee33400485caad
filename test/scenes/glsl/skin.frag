#version 460
// Discards inside a loop that samples, mixes centroid and centre varyings, and writes three targets and a sample mask.

layout(set = 0, binding = 0) uniform texture2D wall;
layout(set = 0, binding = 2) uniform sampler samplers0;
layout(set = 0, binding = 3) uniform samplerCubeArray sky;
layout(set = 0, binding = 4) uniform sampler2DArrayShadow sun;
layout(set = 0, binding = 5) uniform sampler1DArray ramp;
layout(location = 0) centroid in vec2 uv;
layout(location = 0, component = 2) centroid in float glow;
layout(location = 1) in vec4 parts[3];
layout(location = 7) flat in uint tag;
layout(location = 0) out vec4 colour;
layout(location = 2) out vec2 marks;
layout(location = 1) out vec2 extra;
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec4 p = parts[(at.x / 4 + at.y / 4) % 3];
  vec2 walk = p.xy;
  int steps = 0;
  do {
    vec4 t = textureLod(sampler2D(wall, samplers0), walk, float(steps) * 0.5);
    walk += (t.xy - 0.5) * 0.05;
    if (steps == 2 && (at.x & 12) == 4) discard;
  } while (++steps < 1 + (at.y / 2 & 3));
  vec4 g = textureGatherOffset(sun, vec3((vec2(at & 15) + 0.75) / 16.0, at.x & 1), 0.5, ivec2(at.y % 3 - 1, 1));
  vec4 s = textureLod(sky, vec4(uv - 0.5, 0.8, at.y & 1), 0.0);
  colour = 0.4 * textureLod(sampler2D(wall, samplers0), walk, 0.0) + 0.2 * g + 0.3 * s + 0.1 * glow;
  extra = textureLod(ramp, vec2(p.x, 1), 1.0).xy * vec2(1, smoothstep(0.1, 0.9, pow(abs(p.y), 2.2)));
  marks = vec2(uvec2(tag >> 20, tag + uint(textureSize(sky, 0).z)) & 15u) / 16.0;
  gl_SampleMask[0] = (at.x & 16) != 0 ? 5 : -1;
}
