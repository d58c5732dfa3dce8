// The pull of all bodies on each, through tiles in local memory. The tile's length divides n.
#define TILE 128

kernel void nbody(global float4 *accelerations, global const float4 *bodies, float softening, int n)
{
    local float4 tile[TILE];
    int t = get_local_id(0);
    int i = get_global_id(0);
    float4 self = bodies[i];
    float4 sum = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int start = 0; start < n; start += TILE) {
        tile[t] = bodies[start + t];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) {
            float4 other = tile[k];
            float dx = other.x - self.x;
            float dy = other.y - self.y;
            float dz = other.z - self.z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
            float pull = other.w * inverse * inverse * inverse;
            sum.x += dx * pull;
            sum.y += dy * pull;
            sum.z += dz * pull;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    accelerations[i] = sum;
}
