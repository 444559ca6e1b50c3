uniform vec3 sky;
uniform float metres;
in vec2 uv;
out vec4 fragment;

void main() {
    vec2 place = (uv - 0.5) * metres;
    float near = max(1.0 - dot(uv - 0.5, uv - 0.5) * 4.0, 0.0);
    near *= near; near *= near;
    vec2 gap = abs(fract(place) - 0.5) / fwidth(place);
    float line = 1.0 - min(min(gap.x, gap.y), 1.0);
    vec3 pool = vec3(0.040, 0.050, 0.085) * near * near + vec3(0.030, 0.036, 0.055) * line * near;
    // A little noise, or so slight a gradient shows as bands.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    fragment = vec4(sky + pool + noise * near / 255.0, 1.0);
}
