// The block form's loads and stores. An idle lane never touches memory: its address may be anything, and a
// store of the old value would race with other blocks. Indices are signed, and a mask may be empty.

//# unaligned_$TN
typedef $TN unaligned_$TN __attribute__((aligned(sizeof($T)), may_alias));

//# load_some_$S_$T
static __attribute__((noinline)) void load_some_$S_$T(const $S any_$T *p, const uint *index, const int *mask, $T *to)
{
    EACH_LANE (mask)
        to[lane] = p[(int)index[lane]];
}

//# store_some_$S_$T
static __attribute__((noinline)) void store_some_$S_$T($S any_$T *p, const uint *index, const int *mask, const $T *from)
{
    EACH_LANE (mask)
        p[(int)index[lane]] = from[lane];
}

//# load_$S_$T
// Loads consecutive elements.
INLINE $TN load_$S_$T(const $S void *p, int first, intN mask)
{
    if (all_lanes(mask))
        return *(const $S unaligned_$TN *)((const $S $T *)p + first);
    uintN index = (uintN)(first) + LANE_INDEX;
    intN lanes = mask;
    $TN result = 0;
    load_some_$S_$T(p, (uint *)&index, (int *)&lanes, ($T *)&result);
    return result;
}

//# store_$S_$T
// Stores consecutive elements.
INLINE void store_$S_$T($S void *p, int first, intN mask, $TN value)
{
    if (all_lanes(mask)) {
        *($S unaligned_$TN *)(($S $T *)p + first) = value;
        return;
    }
    uintN index = (uintN)(first) + LANE_INDEX;
    intN lanes = mask;
    $TN values = value;
    store_some_$S_$T(p, (uint *)&index, (int *)&lanes, ($T *)&values);
}

//# gather_$S_$T
// Loads an element for each lane.
INLINE $TN gather_$S_$T(const $S void *p, uintN index, intN mask)
{
    $TN result = 0;
#pragma unroll
    EACH_LANE (mask)
        result[lane] = ((const $S any_$T *)p)[(int)index[lane]];
    return result;
}

//# scatter_$S_$T
// Stores an element for each lane.
INLINE void scatter_$S_$T($S void *p, uintN index, intN mask, $TN value)
{
#pragma unroll
    EACH_LANE (mask)
        (($S any_$T *)p)[(int)index[lane]] = value[lane];
}
