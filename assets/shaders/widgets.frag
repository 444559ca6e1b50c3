uniform sampler2D p3d_Texture0;
in vec2 uv;
in vec4 colour;
out vec4 fragment;

void main() {
    vec4 ink = vec4(colour.rgb, colour.a * texture(p3d_Texture0, uv).r);
    fragment = vec4(ink.rgb * ink.a, ink.a);
}
