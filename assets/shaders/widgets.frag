uniform sampler2D p3d_Texture0;
in vec2 uv;
in vec4 colour;
out vec4 fragment;

void main() {
    // The font's pixels are uploaded as ImGui keeps them, where Panda3D expects blue first.
    vec4 ink = colour * texture(p3d_Texture0, uv).bgra;
    fragment = vec4(ink.rgb * ink.a, ink.a);
}
