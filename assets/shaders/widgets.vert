uniform vec2 size;
in vec4 p3d_Vertex;
in vec4 tint;
out vec2 uv;
out vec4 colour;

void main() {
    uv = p3d_Vertex.zw;
    colour = tint;
    gl_Position = vec4(p3d_Vertex.x / size.x * 2.0 - 1.0, 1.0 - p3d_Vertex.y / size.y * 2.0, 0.0, 1.0);
}
