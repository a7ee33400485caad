#version 460
// Shows four varyings side by side.

layout(location = 0) in vec4 bands[4];
layout(location = 0) out vec4 colour;

void main() {
  float x = gl_FragCoord.x;
  colour = x < 24 ? bands[0] : x < 48 ? bands[1] : x < 72 ? bands[2] : bands[3];
}
