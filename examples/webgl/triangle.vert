#version 450

layout(location = 0) out vec2 point;

// One triangle that covers the canvas.
void main() {
  point = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
  gl_Position = vec4(point, 0.0, 1.0);
}
