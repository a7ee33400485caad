#version 460
// A ringed planet and its moon. Clouds, rings and stars come from one texture of noise.

layout(binding = 0) uniform sampler2D noise;
layout(push_constant) uniform Constants { vec4 sun; vec4 pole; vec4 moon; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 smoothNoise(vec2 at) {
  vec2 part = fract(at);
  return textureLod(noise, (floor(at) + part * part * (3 - 2 * part) + 0.5) / 64, 0);
}

vec4 clouds(vec2 at) {
  vec4 sum = vec4(0);
  for (float weight = 0.5; weight > 0.02; weight *= 0.5) {
    sum += weight * smoothNoise(at);
    at = at * 2.03 + 7;
  }
  return sum;
}

float ringDensity(float radius) {
  float grooves = 0.25 + 1.1 * clouds(vec2(radius * 9, 3)).r;
  float gap = smoothstep(0.015, 0.05, abs(radius - 1.86));
  return min(grooves, 0.95) * gap * smoothstep(1.25, 1.45, radius) * (1 - smoothstep(2.2, 2.3, radius));
}

// The normal of a unit sphere under a point of the screen.
vec3 dome(vec2 at) {
  return vec3(at, sqrt(max(1 - dot(at, at), 0.002)));
}

void main() {
  vec3 light = normalize(sun.xyz), up = normalize(pole.xyz);
  float pixel = length(dFdx(uv)), away = length(uv);

  vec4 gas = clouds(uv * 0.9 + 20);
  vec3 seen = vec3(0.002, 0.003, 0.01) + vec3(0.05, 0.015, 0.09) * pow(gas.r, 3) + vec3(0, 0.04, 0.08) * pow(gas.g, 4);
  vec4 star = texelFetch(noise, ivec2(floor(uv * 7 + 100.003)) & 63, 0);
  vec2 toStar = (fract(uv * 7 + 100.003) - 0.2 - 0.6 * star.xy) / 7;
  seen += mix(vec3(1, 0.8, 0.6), vec3(0.6, 0.8, 1), star.w) * pow(star.z, 9) * exp(-dot(toStar, toStar) * 18000);
  seen += vec3(0.25, 0.4, 0.8) * exp(-28 * max(away - 1, 0)) * smoothstep(-0.4, 1, dot(uv, light.xy)) * 0.5;

  vec2 onMoon = (uv - moon.xy) / moon.z;
  vec3 rock = vec3(0.75, 0.8, 0.9) * clouds(onMoon * 2.5 + 9).b * (0.01 + 1.4 * max(dot(dome(onMoon), light), 0));
  seen = mix(rock, seen, smoothstep(-pixel, pixel, (length(onMoon) - 1) * moon.z));

  vec3 normal = dome(uv);
  float latitude = dot(normal, up) + 0.07 * clouds(vec2(normal.x * 4, dot(normal, up) * 11) + 30).g;
  vec4 band = clouds(vec2(latitude * 6 + 40, 11));
  vec3 ground = mix(vec3(0.5, 0.14, 0.04), vec3(1, 0.78, 0.48), smoothstep(0.25, 0.7, band.r));
  float toRings = -dot(normal, up) / dot(light, up);
  float shade = 1 - 0.85 * ringDensity(length(normal + light * max(toRings, 0)));
  float day = smoothstep(-0.1, 1, dot(normal, light));
  ground = ground * (0.012 + 1.25 * day * shade) + vec3(0.2, 0.35, 0.7) * pow(1 - normal.z, 3) * (0.03 + day);
  float disc = 1 - smoothstep(-pixel, pixel, away - 1);
  seen = mix(seen, ground, disc);

  vec3 ring = vec3(uv, -dot(uv, up.xy) / up.z);
  float radius = length(ring), along = min(dot(ring, light), 0);
  float lit = 0.02 + smoothstep(0.96, 1.04, length(ring - along * light));
  vec3 dust = mix(vec3(0.55, 0.36, 0.22), vec3(0.95, 0.85, 0.7), smoothNoise(vec2(radius * 14, 5)).g);
  seen = mix(seen, dust * lit * 0.8, ringDensity(radius) * (ring.z > 0 ? 1 : 1 - disc));

  colour = vec4(sqrt(seen), 1);
}
