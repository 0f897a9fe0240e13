typedef struct {
    int kind;
    float4 colour;
    float range;
} Light;

kernel void shade(global const Light *lights, global float4 *pixels)
{
    size_t i = get_global_id(0);
    pixels[i] = lights[i].kind ? lights[i].colour / lights[i].range : 0.0f;
}
