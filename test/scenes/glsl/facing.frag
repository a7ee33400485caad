#version 460
// Shows which side of a triangle is seen, and the depth and w of the fragment.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(gl_FrontFacing ? uv.x : 1 - uv.y, gl_FragCoord.z, gl_FragCoord.w, 1);
}
