in vec2 local;
flat in vec4 colour;
flat in vec4 form;
flat in float softness;
out vec4 fragment;

void main() {
    vec2 corner = abs(local) - form.xy + form.z;
    float outside = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - form.z;
    float blur = max(softness, fwidth(outside) * 0.7);
    if (form.w > 0.0) outside = abs(outside + form.w * 0.5) - form.w * 0.5;
    fragment = vec4(colour.rgb, colour.a * (1.0 - smoothstep(-blur, blur, outside)));
}
