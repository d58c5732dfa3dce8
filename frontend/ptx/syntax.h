/* A PTX module as the parser leaves it: names are bound, modifiers decoded and operands checked.
 *
 * The tree says what each instruction means and nothing of how to translate it. The differences between
 * dialects end here: an sm_1x instruction that flushes subnormals looks like one written with .ftz.
 */
#ifndef FRONTEND_PTX_SYNTAX_H
#define FRONTEND_PTX_SYNTAX_H

#include "ir/support/diagnostics.h"

#include <stdbool.h>

typedef enum PtxType {
    PTX_NO_TYPE,
    PTX_PRED,
    PTX_B8,
    PTX_B16,
    PTX_B32,
    PTX_B64,
    PTX_U8,
    PTX_U16,
    PTX_U32,
    PTX_U64,
    PTX_S8,
    PTX_S16,
    PTX_S32,
    PTX_S64,
    PTX_F32,
    PTX_F64,
    /* These can be declared, but no instruction has them as its type. */
    PTX_F16,
    PTX_F16X2,
    PTX_B128,
    PTX_TYPE_COUNT
} PtxType;

typedef enum PtxTypeKind { PTX_PREDICATE, PTX_BITS, PTX_UNSIGNED, PTX_SIGNED, PTX_FLOAT } PtxTypeKind;

typedef struct PtxTypeInfo {
    const char *name;
    PtxTypeKind kind;
    unsigned size; /* in bytes; 0 for a predicate */
} PtxTypeInfo;

extern const PtxTypeInfo ptx_types[PTX_TYPE_COUNT];

/* PTX_NO_TYPE if there is none. */
PtxType ptx_type_named(const char *name, size_t length);
PtxType ptx_type_of(PtxTypeKind kind, unsigned size);

typedef enum PtxSpace {
    PTX_GENERIC,
    PTX_GLOBAL,
    PTX_CONSTANT,
    PTX_SHARED,
    PTX_LOCAL,
    PTX_PARAMETER, /* of a called function, or a slot for a call */
    PTX_KERNEL_PARAMETER,
    PTX_SPACE_COUNT
} PtxSpace;

/* Instructions */

typedef enum PtxOperation {
#define INSTRUCTION(name, mnemonic, operands, lowering) PTX_##name,
#include "frontend/ptx/instructions.def"
    PTX_OPERATION_COUNT
} PtxOperation;

typedef enum PtxRounding { PTX_TO_NEAREST, PTX_TO_ZERO, PTX_DOWN, PTX_UP } PtxRounding;

/* What a comparison gives when neither operand is a NaN. */
typedef enum PtxComparison {
    PTX_NEVER,
    PTX_ALWAYS,
    PTX_EQUAL,
    PTX_NOT_EQUAL,
    PTX_LESS,
    PTX_LESS_OR_EQUAL,
    PTX_GREATER,
    PTX_GREATER_OR_EQUAL
} PtxComparison;

/* The classes of floating-point numbers, as bits, in the order of their magnitudes. */
enum { PTX_ZERO = 1, PTX_SUBNORMAL = 2, PTX_NORMAL = 4, PTX_INFINITE = 8, PTX_NAN = 16 };

/* How a comparison is combined with a predicate, or an atomic's operand with memory. */
typedef enum PtxCombination {
    PTX_COMBINE_NONE,
    PTX_COMBINE_AND,
    PTX_COMBINE_OR,
    PTX_COMBINE_XOR,
    PTX_COMBINE_ADD,
    PTX_COMBINE_MIN,
    PTX_COMBINE_MAX,
    PTX_COMBINE_INCREMENT,
    PTX_COMBINE_DECREMENT,
    PTX_COMBINE_EXCHANGE
} PtxCombination;

/* A mnemonic with its modifiers and types, shared by the instructions that are spelled alike.
 * A field means something only to the operations that take its modifier. */
typedef struct PtxOpcode {
    const char *spelling;
    PtxOperation operation;
    PtxType type, second_type;
    PtxRounding rounding;
    bool rounds_to_whole, is_approximate, flushes, saturates;
    bool is_high, is_left, clamps;
    PtxComparison comparison;
    bool is_true_for_nan;
    unsigned classes; /* those for which testp is true */
    PtxCombination combination;
    PtxSpace space;
    unsigned vector_length; /* 1 for a scalar */
    bool is_volatile, acquires, releases;
} PtxOpcode;

typedef struct PtxFunction PtxFunction;

/* A scalar register. Those of a range such as %r<100> exist only if they are used. */
typedef struct PtxRegister {
    const char *name;
    PtxType type;
    uint32_t index;           /* below the module's register_count */
    const PtxFunction *owner; /* NULL at module scope */
} PtxRegister;

typedef struct PtxVariable {
    const char *name;
    Location location;
    PtxSpace space;
    PtxType type; /* of its elements */
    uint64_t size;
    uint32_t alignment;
    uint32_t index;           /* its place in the module's variables */
    const PtxFunction *owner; /* NULL at module scope */
    bool is_aggregate;        /* an array or a vector */
    bool is_dynamic;          /* shared memory whose size the launch gives */
    bool is_external;
    const char *refusal;    /* why no instruction may use it, or NULL */
    ARRAY(uint8_t) initial; /* its first bytes; the rest are zeros */
} PtxVariable;

typedef enum PtxSpecial { PTX_TID, PTX_NTID, PTX_CTAID, PTX_NCTAID, PTX_LANEID } PtxSpecial;

typedef enum PtxOperandKind {
    PTX_REGISTER,
    PTX_SPECIAL,
    PTX_IMMEDIATE,
    PTX_VARIABLE, /* its address plus `bits`; in a call, its contents */
    PTX_MEMORY,   /* at `bits` past a register, a variable or neither */
    PTX_SINK,     /* _ */
    PTX_VECTOR,   /* {a, b} */
    PTX_PAIR,     /* p|q */
    PTX_LIST,     /* (a, b) in a call, or the labels of brx */
    PTX_LABEL,
    PTX_FUNCTION
} PtxOperandKind;

typedef struct PtxOperand {
    PtxOperandKind kind;
    /* What is read or written. A wider register is cut when read, and extended by the type's sign when
     * written. */
    PtxType type;
    bool is_negated; /* !p */
    uint32_t offset; /* in the source */
    uint64_t bits;   /* an immediate's value as `type`, or a displacement */
    union {
        struct {
            const PtxRegister *reg;
            const PtxVariable *variable;
            PtxSpace space; /* of MEMORY */
        };
        struct {
            struct PtxOperand *elements;
            size_t count;
        };
        struct {
            PtxSpecial special;
            unsigned axis; /* 0 for .x */
        };
        size_t target; /* of a LABEL: a place in the function's body, possibly its end */
        const PtxFunction *function;
    };
} PtxOperand;

/* A call always has these three operands. */
enum { PTX_CALL_RESULTS, PTX_CALL_CALLEE, PTX_CALL_ARGUMENTS, PTX_CALL_OPERAND_COUNT };

typedef struct PtxInstruction {
    const PtxOpcode *opcode;
    Location location;
    const PtxOperand *guard; /* or NULL */
    PtxOperand *operands;
    uint32_t operand_count;
} PtxInstruction;

/* Functions and modules */

typedef struct PtxError {
    Location location;
    const char *message;
} PtxError;

typedef ARRAY(PtxError) PtxErrors;

/* A parameter or a result: either a register or a variable. */
typedef struct PtxFormal {
    const PtxRegister *reg;
    const PtxVariable *variable;
} PtxFormal;

typedef ARRAY(PtxFormal) PtxFormals;

struct PtxFunction {
    const char *name;
    Location location;
    uint32_t index; /* its place in the module's functions */
    bool is_kernel, is_defined;
    PtxFormals parameters, results;
    uint32_t max_threads, required_block[3]; /* zeros when not stated */
    ARRAY(PtxInstruction) body;
    PtxErrors errors; /* in source order. If there is one, the body lacks instructions and cannot be run. */
};

struct PtxModule {
    unsigned version; /* 14 for PTX 1.4 */
    unsigned target;  /* 13 for sm_13 */
    unsigned address_bits;
    ARRAY(PtxFunction *) functions;
    ARRAY(PtxVariable *) variables; /* of every scope */
    uint32_t register_count;
    struct PtxTranslation *translation; /* the lowering's own state */
};

static inline unsigned ptx_size(PtxType type)
{
    return ptx_types[type].size;
}

static inline bool ptx_is_signed(PtxType type)
{
    return ptx_types[type].kind == PTX_SIGNED;
}

static inline bool ptx_is_float(PtxType type)
{
    return ptx_types[type].kind == PTX_FLOAT;
}

static inline uint64_t ptx_formal_size(PtxFormal formal)
{
    return formal.reg ? ptx_size(formal.reg->type) : formal.variable->size;
}

/* These two let a scalar operand pass as a vector of one. */
static inline size_t ptx_element_count(const PtxOperand *operand)
{
    return operand->kind == PTX_VECTOR ? operand->count : 1;
}

static inline const PtxOperand *ptx_element(const PtxOperand *operand, size_t index)
{
    return operand->kind == PTX_VECTOR ? &operand->elements[index] : operand;
}

#endif
