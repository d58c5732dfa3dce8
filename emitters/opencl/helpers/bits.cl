// Operations on bits that OpenCL C 1.2 has no function for.

//# reverse_bits_32
// The bits in the opposite order.
uint reverse_bits_32(uint bits)
{
    bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
    bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
    bits = (bits & 0x0F0F0F0Fu) << 4 | (bits >> 4 & 0x0F0F0F0Fu);
    bits = (bits & 0x00FF00FFu) << 8 | (bits >> 8 & 0x00FF00FFu);
    return bits << 16 | bits >> 16;
}

//# reverse_bits_64
// The bits in the opposite order.
ulong reverse_bits_64(ulong bits)
{
    return upsample(reverse_bits_32((uint)bits), reverse_bits_32((uint)(bits >> 32)));
}

//# permute_bytes
// Each hex digit of the selector picks a byte of high:low, or from 8 up, that byte's sign.
uint permute_bytes(uint low, uint high, uint selector)
{
    uint result = 0;
    for (int place = 0; place < 32; place += 8, selector >>= 4) {
        uint byte = (selector & 4 ? high : low) >> 8 * (selector & 3) & 0xFF;
        result |= (selector & 8 ? (byte >> 7) * 0xFF : byte) << place;
    }
    return result;
}

//# find_nth_bit
// The place of the n-th set bit from `base` up, or for a negative n down. For n = 0, that of the bit at `base`.
uint find_nth_bit(uint bits, uint base, uint n)
{
    uint step = as_int(n) < 0 ? ~0u : 1, left = n * step;
    if (!n)
        return base < 32 && (bits >> base & 1) ? base : ~0u;
    for (uint place = base; place < 32; place += step)
        if ((bits >> place & 1) && !--left)
            return place;
    return ~0u;
}
