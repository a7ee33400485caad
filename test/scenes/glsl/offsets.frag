#version 460
// Adds texel offsets to each kind of read.

layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler3D fog;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  colour.r = textureOffset(albedo, uv, ivec2(7, -8)).r;
  colour.g = textureLodOffset(albedo, uv, 1, ivec2(-3, 5)).g;
  colour.b = texelFetchOffset(albedo, ivec2(gl_FragCoord.xy) / 4 + 2, 0, ivec2(-2, 3)).b;
  colour.a = textureOffset(fog, uv.xyx, ivec3(1, -2, 3)).a;
}
