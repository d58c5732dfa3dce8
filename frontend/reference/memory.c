/* Finds and adds regions in an address space. */
#include "frontend/reference/memory.h"

#include <inttypes.h>
#include <string.h>

/* How many regions start at or below the address. */
static size_t count_up_to(const Regions *regions, uint64_t address)
{
    size_t low = 0, high = regions->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (regions->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Region *region_nearest(const Regions *regions, uint64_t address)
{
    size_t count = count_up_to(regions, address);
    if (!count)
        return regions->count ? regions->items : NULL;
    const Region *below = &regions->items[count - 1], *above = below + 1;
    uint64_t end = below->address + below->size;
    return count == regions->count || address < end || address - end <= above->address - address ? below
                                                                                                 : above;
}

const Region *region_add(Regions *regions, Arena *arena, Region region)
{
    size_t place = count_up_to(regions, region.address);
    if (place && region_holds(&regions->items[place - 1], region.address, 1))
        return &regions->items[place - 1];
    if (place < regions->count && region_holds(&region, regions->items[place].address, 1))
        return &regions->items[place];
    ARRAY_PUSH(arena, *regions, region);
    memmove(&regions->items[place + 1], &regions->items[place], (regions->count - 1 - place) * sizeof region);
    regions->items[place] = region;
    return NULL;
}

void region_describe_miss(Text *text, const Region *region, uint64_t address, uint64_t size)
{
    uint64_t end = region->address + region->size;
    const char *side = "past the end of";
    uint64_t distance = address - end;
    if (address < region->address) {
        side = "before the start of";
        distance = region->address - address;
    } else if (address < end) {
        text_put(text, "reaching ");
        distance += size;
    }
    if (distance)
        text_printf(text, "%" PRIu64 " byte%s ", distance, distance == 1 ? "" : "s");
    else
        text_put(text, "just ");
    text_printf(text, "%s %s (%" PRIu64 " bytes)", side, region->name, region->size);
}
