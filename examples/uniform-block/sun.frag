#version 330 core

layout(std140) uniform Sun {
    vec3 direction;
    vec3 colour;
    float strength;
};

out vec4 pixel;

void main()
{
    pixel = vec4(colour * strength * direction.y, 1.0);
}
