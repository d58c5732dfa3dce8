/* A device and the interpreter as one target. The device chooses each address and the interpreter takes the
 * same, so that pointers in memory compare equal. */
#include "cli/target.h"

typedef struct MirrorTarget {
    Target target;
    Target *device, *interpreter;
} MirrorTarget;

static MirrorTarget *own(Target *target)
{
    return (MirrorTarget *)target;
}

#define ON(side, operation, ...) own(target)->side->operations->operation(own(target)->side, __VA_ARGS__)
#define ON_BOTH(...) (ON(device, __VA_ARGS__) && ON(interpreter, __VA_ARGS__))

static bool allocate(Target *target, const char *name, size_t bytes, Ptx2clAddress *address)
{
    return ON_BOTH(allocate, name, bytes, address);
}

static bool copy_in(Target *target, Ptx2clAddress to, const void *from, size_t bytes)
{
    return ON_BOTH(copy_in, to, from, bytes);
}

static bool copy_out(Target *target, void *to, Ptx2clAddress from, size_t bytes)
{
    return ON(device, copy_out, to, from, bytes);
}

static bool place_symbol(Target *target, const char *name, Ptx2clAddress *address)
{
    return ON_BOTH(place_symbol, name, address);
}

static bool bind_texture(Target *target, const char *name, const Ptx2clTexture *texture)
{
    return ON_BOTH(bind_texture, name, texture);
}

static bool create_texture(Target *target, const Ptx2clTexture *texture, uint64_t *object)
{
    return ON_BOTH(create_texture, texture, object);
}

/* The interpreter goes first: it names the line of a fault that would crash or hang the device. */
static bool launch_both(Target *target, Ptx2clLaunch *launch, void *const *arguments)
{
    return ON(interpreter, launch, launch, arguments) && ON(device, launch, launch, arguments);
}

static const TargetOperations operations = {allocate,     copy_in,        copy_out,    place_symbol,
                                            bind_texture, create_texture, launch_both, NULL};

Target *open_mirror(Target *device, Target *interpreter, Arena *arena)
{
    MirrorTarget *self = ARENA_NEW(arena, MirrorTarget);
    *self = (MirrorTarget){*device, device, interpreter};
    self->target.operations = &operations;
    /* The interpreter knows more about them. */
    self->target.symbol_names = interpreter->symbol_names;
    self->target.symbols = interpreter->symbols;
    return &self->target;
}
