/* The special registers. */
#include "frontend/ptx/parse/parser.h"

static const char *const names[] = {
    [PTX_TID] = "%tid",
    [PTX_NTID] = "%ntid",
    [PTX_CTAID] = "%ctaid",
    [PTX_NCTAID] = "%nctaid",
    [PTX_LANEID] = "%laneid",
    [PTX_WARPID] = "%warpid",
    [PTX_LANEMASK_EQ] = "%lanemask_eq",
    [PTX_LANEMASK_LE] = "%lanemask_le",
    [PTX_LANEMASK_LT] = "%lanemask_lt",
    [PTX_LANEMASK_GE] = "%lanemask_ge",
    [PTX_LANEMASK_GT] = "%lanemask_gt",
    [PTX_CLOCK] = "%clock|%clock64|%globaltimer|%globaltimer_lo",
    [PTX_CLOCK_HIGH] = "%clock_hi|%globaltimer_hi",
    [PTX_DYNAMIC_SHARED_SIZE] = "%dynamic_smem_size",
    [PTX_TOTAL_SHARED_SIZE] = "%total_smem_size",
};

/* The device looks like one multiprocessor, whose counters of events and driver's registers hold zeros. */
static const struct {
    const char *names;
    uint64_t value;
} constants[] = {
    {"%nwarpid", IR_MAX_BLOCK_THREADS / IR_WARP_SIZE},
    {"%nsmid", 1},
    {"%smid|%gridid|%current_graph_exec", 0},
    {"%pm0|%pm1|%pm2|%pm3|%pm4|%pm5|%pm6|%pm7", 0},
    {"%pm0_64|%pm1_64|%pm2_64|%pm3_64|%pm4_64|%pm5_64|%pm6_64|%pm7_64", 0},
    {"%envreg0|%envreg1|%envreg2|%envreg3|%envreg4|%envreg5|%envreg6|%envreg7|%envreg8|%envreg9|%envreg10",
     0},
    {"%envreg11|%envreg12|%envreg13|%envreg14|%envreg15|%envreg16|%envreg17|%envreg18|%envreg19|%envreg20",
     0},
    {"%envreg21|%envreg22|%envreg23|%envreg24|%envreg25|%envreg26|%envreg27|%envreg28|%envreg29|%envreg30",
     0},
    {"%envreg31", 0},
};

static const char of_clusters[] = "%clusterid|%nclusterid|%cluster_ctaid|%cluster_nctaid|%cluster_ctarank|"
                                  "%cluster_nctarank|%is_explicit_cluster";
static const char of_the_driver[] =
    "%aggr_smem_size|%reserved_smem_offset_begin|%reserved_smem_offset_end|"
    "%reserved_smem_offset_cap|%reserved_smem_offset_0|%reserved_smem_offset_1";

static void make_constant(PtxOperand *operand, uint64_t value)
{
    operand->kind = PTX_IMMEDIATE;
    operand->type = PTX_U64;
    operand->bits = value;
}

/* The fourth element is always zero. */
static void bind_axis(PtxOperand *operand, PtxSpecial special, unsigned axis)
{
    operand->kind = PTX_SPECIAL;
    operand->special = special;
    operand->axis = axis;
    if (axis == 3)
        make_constant(operand, 0);
}

static bool bind_axes(Parser *parser, PtxSpecial special, Token suffix, PtxOperand *operand)
{
    unsigned axis = ptx_element_named(suffix);
    if (suffix.length) {
        bind_axis(operand, special, axis);
        return axis != PTX_NO_ELEMENT ||
               ptx_fail_at(parser, operand->offset, "%s needs .x, .y or .z", names[special]);
    }
    PtxOperand *elements = ARENA_ARRAY(parser->arena, PtxOperand, 4);
    for (axis = 0; axis < 4; axis++) {
        elements[axis].offset = operand->offset;
        bind_axis(&elements[axis], special, axis);
    }
    operand->kind = PTX_VECTOR;
    operand->elements = elements;
    operand->count = 4;
    return true;
}

bool ptx_bind_special(Parser *parser, Token name, Token suffix, PtxOperand *operand)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (i <= PTX_NCTAID && ptx_is_among(name, names[i]))
            return bind_axes(parser, (PtxSpecial)i, suffix, operand);
        if (!suffix.length && ptx_is_among(name, names[i])) {
            bind_axis(operand, (PtxSpecial)i, 0);
            parser->module->reads_clock |= i == PTX_CLOCK || i == PTX_CLOCK_HIGH;
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (!suffix.length && ptx_is_among(name, constants[i].names)) {
            make_constant(operand, constants[i].value);
            return true;
        }
    }
    if (ptx_is_among(name, of_clusters))
        return ptx_fail(parser, name, "%.*s: clusters are not supported", TOKEN_TEXT(name));
    if (ptx_is_among(name, of_the_driver))
        return ptx_fail(parser, name, "the special register %.*s is not supported", TOKEN_TEXT(name));
    return ptx_fail(parser, name, "unknown %s %.*s%.*s", *name.text == '%' ? "register" : "name",
                    TOKEN_TEXT(name), TOKEN_TEXT(suffix));
}
