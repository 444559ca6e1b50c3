in vec2 across;
flat in vec4 colour;
flat in float width;
out vec4 fragment;

void main() {
    vec2 pixel = max(fwidth(across), 1e-5);
    float line = clamp((width - abs(across.x)) / pixel.x + 0.5, 0.0, 1.0);
    float dash = clamp((abs(fract(across.y) - 0.5) - 0.2) / pixel.y + 0.5, 0.0, 1.0);
    fragment = vec4(colour.rgb, colour.a * line * dash);
}
