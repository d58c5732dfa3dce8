// Floating-point formats narrower than float, held as integers, so that a device needs no cl_khr_fp16.
// A direction is towards zero (0), down (1), up (2), or to nearest with ties to even (3) or away from zero (4).

//# widen_bits
// The value of a magnitude with `digits` bits of fraction, whose exponent has the given bias.
float widen_bits(uint magnitude, int digits, int bias)
{
    if (magnitude >> digits)
        return as_float((magnitude << (23 - digits)) + ((uint)(127 - bias) << 23));
    return (float)magnitude * as_float((uint)(128 - bias - digits) << 23);
}

//# widen_f16
// The value of a half-precision number.
float widen_f16(ushort bits)
{
    uint magnitude = bits & 0x7FFFu;
    uint value = magnitude >= 0x7C00u ? magnitude << 13 | 0x7F800000u : as_uint(widen_bits(magnitude, 10, 15));
    return as_float(value | (bits & 0x8000u) << 16);
}

//# widen_e5m2
// The value of a byte that is the top of a half-precision number.
float widen_e5m2(uchar bits)
{
    return widen_f16((ushort)(bits << 8));
}

//# widen_e4m3
// The value of a byte with 4 bits of exponent and 3 of fraction. It has a NaN, but no infinity.
float widen_e4m3(uchar bits)
{
    uint magnitude = bits & 0x7Fu;
    return magnitude == 0x7Fu ? NAN : as_float(as_uint(widen_bits(magnitude, 3, 7)) | (bits & 0x80u) << 24);
}

//# narrow_bits
// Rounds to a format of `width` bits, `digits` of them the fraction. No magnitude exceeds `limit`, which is the
// format's infinity if `has_infinity`. A NaN becomes the positive one with all bits set.
uint narrow_bits(float x, int width, int digits, uint limit, int has_infinity, uint direction)
{
    uint magnitude = as_uint(x) & 0x7FFFFFFFu, is_negative = as_uint(x) >> 31, sign_bit = 1u << (width - 1);
    if (magnitude >= 0x7F800000u)
        return magnitude > 0x7F800000u ? sign_bit - 1 : is_negative * sign_bit | limit;
    int old_field = max((int)(magnitude >> 23), 1), field = old_field - 128 + (1 << (width - digits - 2));
    uint significand = magnitude - ((uint)(old_field - 1) << 23);
    int dropped = min(23 - digits + max(1 - field, 0), 31);
    uint rest = significand << (32 - dropped);
    // The hidden bit carries into the exponent, and so may the step away from zero.
    uint result = ((uint)max(field - 1, 0) << digits) + (significand >> dropped);
    int may_grow = direction >= 3 || direction == 2 - is_negative;
    if (direction == 3)
        result += (rest | (result & 1)) > 0x80000000u;
    else
        result += direction == 4 ? rest >> 31 : may_grow && rest;
    return is_negative * sign_bit | min(result, limit - (has_infinity && !may_grow));
}

//# narrow_to_f16_directed
// A float in half precision, rounded towards zero (0), down (1), up (2) or to nearest (3).
ushort narrow_to_f16_directed(float x, uint direction)
{
    return (ushort)narrow_bits(x, 16, 10, 0x7C00u, 1, direction);
}

//# narrow_to_f16
// The nearest half-precision number.
ushort narrow_to_f16(float x)
{
    return narrow_to_f16_directed(x, 3);
}

//# narrow_to_bf16_directed
// A float as a bfloat16, rounded towards zero (0), down (1), up (2) or to nearest (3).
ushort narrow_to_bf16_directed(float x, uint direction)
{
    return (ushort)narrow_bits(x, 16, 7, 0x7F80u, 1, direction);
}

//# narrow_to_bf16
// The nearest bfloat16.
ushort narrow_to_bf16(float x)
{
    return narrow_to_bf16_directed(x, 3);
}

//# narrow_to_tf32_directed
// The bits of a float cut to 10 bits of fraction: towards zero (0), or to nearest with ties to even (3) or away (4).
uint narrow_to_tf32_directed(float x, uint direction)
{
    return narrow_bits(x, 19, 10, 0x3FC00u, 1, direction) << 13;
}

//# narrow_to_tf32
// The bits of the nearest float that has 10 bits of fraction.
uint narrow_to_tf32(float x)
{
    return narrow_to_tf32_directed(x, 3);
}

//# narrow_to_e4m3
// The nearest finite byte with 4 bits of exponent and 3 of fraction.
uchar narrow_to_e4m3(float x)
{
    return (uchar)narrow_bits(x, 8, 3, 0x7Eu, 0, 3);
}

//# narrow_to_e5m2
// The nearest finite byte with 5 bits of exponent and 2 of fraction.
uchar narrow_to_e5m2(float x)
{
    return (uchar)narrow_bits(x, 8, 2, 0x7Bu, 0, 3);
}

//# sum_rounded_to_odd
// a + b, or if that is inexact its odd neighbour, which can be rounded again to fewer digits without harm.
float sum_rounded_to_odd(float a, float b)
{
    float sum = a + b, taken = sum - a, error = (a - (sum - taken)) + (b - taken);
    if (!(error < 0 || error > 0))
        return sum;
    return as_float((as_uint(sum) - ((error < 0) != (sum < 0))) | 1);
}
