/* Misuse of the blocks that malloc hands out. */
#include "libc-shim/host/heap.h"
#include "cli/explain/report.h"

static void note_history(Report *r, const HeapBlock *block)
{
    if (block->freed)
        report_note(r, block->freed_at, "the block was freed here");
    report_note(r, block->allocated_at, "the block was allocated here");
}

static void explain_bounds(Report *r, const HeapBlock *block)
{
    uint32_t address = r->stop->address, end = block->start + block->size;
    Phrase where =
        block->freed ? phrase("in a freed")
        : address < block->start
            ? phrase("%s before the start of a", name_of_size(block->start - address).text)
        : address > end  ? phrase("%s past the end of a", name_of_size(address - end).text)
        : address == end ? phrase("just past the end of a")
                         : phrase("which runs past the end of a");
    report_headline(r, "%s 0x%08x, %s block of %s", describe_access(r).text, address, where.text,
                    name_of_size(block->size).text);
    report_address(r);
    note_history(r, block);
    if (block->freed)
        report_hint(r, "take what you need from a block before freeing it");
    else if (address < block->start)
        report_hint(r, "look for an index that has gone below 0");
    else
        report_hint(r,
                    "malloc counts bytes (4 for a word, and 1 more for a string's zero): check the "
                    "size, and the test that ends the loop");
}

bool explain_heap(Report *r)
{
    const Stop *stop = r->stop;
    if (stop->reason != STOP_HEAP_BOUNDS && stop->reason != STOP_HEAP_BAD_FREE)
        return false;
    HeapBlock block;
    bool known = heap_find_block(r->host, stop->address, &block);
    if (stop->reason == STOP_HEAP_BAD_FREE) {
        report_headline(r, "%s", stop->text);
        if (known && stop->address - block.start <= block.size)
            note_history(r, &block);
    } else if (known) {
        explain_bounds(r, &block);
    } else {
        report_headline(r, "%s 0x%08x, which is in no block from malloc", describe_access(r).text,
                        stop->address);
        report_address(r);
    }
    return true;
}
