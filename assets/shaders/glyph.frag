uniform sampler2D atlas;
in vec2 uv;
flat in vec4 colour;
flat in float card;
out vec4 fragment;

void main() {
    // Two sharp samples a pixel keep stems crisp; a blurred one is the dark halo.
    vec2 nudge = dFdx(uv) * 0.2;
    float ink = 0.5 * (texture(atlas, uv - nudge, -0.9).r + texture(atlas, uv + nudge, -0.9).r);
    ink = max(ink, card);
    float halo = min(textureLod(atlas, uv, 3.2).r * 4.5, 0.85);
    float alpha = max(ink, halo);
    fragment = vec4(mix(vec3(0.04, 0.05, 0.09), colour.rgb, ink / max(alpha, 1e-4)),
                    alpha * colour.a);
}
