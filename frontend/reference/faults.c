/* Reports what stops a launch, with the instruction, the block, the thread and the calls that led there. */
#include "frontend/reference/warp.h"

enum { MOST_CALLS_SHOWN = 4 };

void warp_locate_thread(const Warp *warp, unsigned lane, uint32_t position[3])
{
    const uint32_t *size = warp->block->launch->block;
    uint32_t thread = warp->index * WARP_LANES + lane;
    position[0] = thread % size[0];
    position[1] = thread / size[0] % size[1];
    position[2] = thread / size[0] / size[1];
}

PRINTF_LIKE(4, 0)
static void compose(Text *text, const Warp *warp, unsigned lane, const char *format, va_list arguments)
{
    const uint32_t *block = warp->block->position;
    uint32_t thread[3];
    warp_locate_thread(warp, lane, thread);
    text_vprintf(text, format, arguments);
    text_printf(text, ", in block (%u, %u, %u), thread (%u, %u, %u)", block[0], block[1], block[2], thread[0],
                thread[1], thread[2]);
}

bool step_fail(const Step *step, unsigned lane, const char *format, ...)
{
    Diagnostics *diagnostics = step->warp->block->machine->diagnostics;
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    compose(&text, step->warp, lane, format, arguments);
    va_end(arguments);
    report_error(diagnostics, step->instruction->location, "%s", text_string(&text));
    text_free(&text);
    const Frame *frame = step->frame;
    for (int shown = 0; frame->caller && shown < MOST_CALLS_SHOWN; shown++, frame = frame->caller)
        report_note(diagnostics, frame->caller->routine->function->body.items[frame->call].location,
                    "%s was called here", frame->routine->function->name);
    return false;
}

void step_note(const Step *step, unsigned lane, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    compose(&text, step->warp, lane, format, arguments);
    va_end(arguments);
    report_note(step->warp->block->machine->diagnostics, step->instruction->location, "%s",
                text_string(&text));
    text_free(&text);
}
