uniform sampler2D left;
uniform sampler2D right;
in vec2 uv;
out vec4 fragment;

void main() {
    // The red eye gets brightness, not red alone: teal and blue would be black to it.
    float brightness = dot(texture(left, uv).rgb, vec3(0.299, 0.587, 0.114));
    fragment = vec4(brightness, texture(right, uv).gb, 1.0);
}
