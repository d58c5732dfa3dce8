// The pull of all bodies on each, through tiles in shared memory. The tile's length divides n.
#define TILE 128

KERNEL nbody(float4 *accelerations, const float4 *bodies, float softening, int n)
{
    __shared__ float4 tile[TILE];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 self = bodies[i];
    float4 sum = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int start = 0; start < n; start += TILE) {
        tile[t] = bodies[start + t];
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            float4 other = tile[k];
            float dx = other.x - self.x;
            float dy = other.y - self.y;
            float dz = other.z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            float pull = other.w * inverse * inverse * inverse;
            sum.x += dx * pull;
            sum.y += dy * pull;
            sum.z += dz * pull;
        }
        __syncthreads();
    }
    accelerations[i] = sum;
}
