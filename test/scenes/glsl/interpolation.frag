#version 460
// Shows how the modes differ. A centroid moves only in a pixel that is partly covered.

layout(location = 0) in vec2 correct;
layout(location = 1) noperspective in vec2 linear;
layout(location = 2) centroid in vec2 inside;
layout(location = 3) flat in ivec2 first;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(correct.y, linear.y, 0.5 + 40 * (inside.x - correct.x), (first.x - first.y) / 5.0);
}
