#version 460
#extension GL_KHR_shader_subgroup_quad : require
// Passes values between the pixels of a quad.

layout(location = 0) out vec4 colour;

void main() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  float own = float((pixel.x * 37 + pixel.y * 101) & 255) / 255;
  colour = vec4(subgroupQuadSwapHorizontal(own), subgroupQuadSwapVertical(own), subgroupQuadSwapDiagonal(own),
                subgroupQuadBroadcast(own, 2));
}
