#version 460
// Indexes a uniform buffer in another set by a loop's counter, and by the pixel.

struct Light { vec4 place; vec4 tint; };
layout(set = 1, binding = 2) uniform Lights { int count; Light lights[3]; };
layout(push_constant) uniform Constants { float zoom; float ambient; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec3 sum = ambient * lights[int(gl_FragCoord.x) / 4 % 3].tint.rgb;
  for (int n = 0; n < count; n++) {
    vec2 away = uv - lights[n].place.xy;
    sum += lights[n].tint.rgb / (1 + lights[n].place.z * dot(away, away));
  }
  colour = vec4(sum, 1);
}
