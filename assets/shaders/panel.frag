uniform sampler2D picture;
uniform vec4 crop;
in vec2 uv;
out vec4 fragment;

void main() { fragment = texture(picture, crop.xy + uv * crop.zw); }
