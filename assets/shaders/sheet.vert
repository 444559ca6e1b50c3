// One quad, placed by its node's transform.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
out vec2 uv;

void main() {
    uv = p3d_Vertex.xy * 0.5 + 0.5;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(uv, 0.0, 1.0);
}
