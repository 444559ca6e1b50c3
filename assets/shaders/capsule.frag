#include light.glsl
in vec3 normal;
in vec3 to_eye;
flat in vec4 colour;
out vec4 fragment;

void main() {
    // What is not quite opaque is a light, and has no shade.
    vec3 shaded = lit(colour.rgb, normalize(normal), normalize(to_eye));
    fragment = vec4(colour.a < 1.0 ? colour.rgb : shaded, colour.a);
}
