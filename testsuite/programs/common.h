/* What the generated programs share. It is both C, for the host, and CUDA. */
#ifndef TESTSUITE_PROGRAMS_COMMON_H
#define TESTSUITE_PROGRAMS_COMMON_H

#ifndef __CUDA__
#define INLINE static inline
#define NOINLINE static
#endif

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

typedef struct {
    i8 tag;
    u16 count;
    i32 pair[2];
    f32 weight;
    i64 total;
} Record;

/* Converting a float that is out of range, or a NaN, would be undefined. */
INLINE i64 whole(f64 value)
{
    return value > -1e18 && value < 1e18 ? (i64)value : 7;
}

/* A NaN's sign and payload differ between processors. */
INLINE u64 bits(f64 value)
{
    union {
        f64 real;
        u64 integer;
    } both = {value};
    return value == value ? both.integer : 1;
}

#endif
