/* The reference interpreter as a target. It is not linked in yet. */
#include "cli/messages.h"
#include "cli/target.h"

bool open_interpreter(const Input *input, const char *kernel, bool prints, Arena *arena, Target **target)
{
    (void)input, (void)kernel, (void)prints, (void)arena, (void)target;
    return print_error("this build has no reference interpreter");
}
