// The HLL flux of the shallow-water equations across each cell's east face, where either side may be dry.
#define GRAVITY 9.81f
#define DRY 0.001f

KERNEL flux(float *mass, float *momentum, const float *depth, const float *discharge, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n - 1 || y >= n)
        return;
    int i = y * n + x;
    float h_left = depth[i];
    float h_right = depth[i + 1];
    if (h_left < DRY && h_right < DRY) {
        mass[i] = 0.0f;
        momentum[i] = 0.0f;
        return;
    }
    float u_left = h_left < DRY ? 0.0f : discharge[i] / h_left;
    float u_right = h_right < DRY ? 0.0f : discharge[i + 1] / h_right;
    float c_left = sqrtf(GRAVITY * h_left);
    float c_right = sqrtf(GRAVITY * h_right);
    float slow, fast;
    if (h_left < DRY) {
        slow = u_right - 2.0f * c_right;
        fast = u_right + c_right;
    } else if (h_right < DRY) {
        slow = u_left - c_left;
        fast = u_left + 2.0f * c_left;
    } else {
        slow = fminf(u_left - c_left, u_right - c_right);
        fast = fmaxf(u_left + c_left, u_right + c_right);
    }
    float q_left = h_left * u_left;
    float q_right = h_right * u_right;
    float p_left = q_left * u_left + 0.5f * GRAVITY * h_left * h_left;
    float p_right = q_right * u_right + 0.5f * GRAVITY * h_right * h_right;
    if (slow >= 0.0f) {
        mass[i] = q_left;
        momentum[i] = p_left;
    } else if (fast <= 0.0f) {
        mass[i] = q_right;
        momentum[i] = p_right;
    } else {
        float scale = 1.0f / (fast - slow);
        mass[i] = (fast * q_left - slow * q_right + slow * fast * (h_right - h_left)) * scale;
        momentum[i] = (fast * p_left - slow * p_right + slow * fast * (q_right - q_left)) * scale;
    }
}
