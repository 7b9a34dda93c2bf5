/* Saving and restoring all of a machine but the contents of its memory. */
#include "sim/machine.h"

#include <stdlib.h>
#include <string.h>

struct Snapshot {
    Cpu cpu;
    Progress progress;
    size_t size, frame_count, region_count;
    bool lossy;
    Region *regions;
    uint64_t (*vfp)[8]; /* for the frames that have FRAME_VFP, in order */
    Frame frames[];
};

Snapshot *machine_save(const Machine *m)
{
    const CallStack *calls = &m->calls;
    size_t frame_count = call_stack_depth(calls) + 1, region_count = m->memory.region_count;
    size_t vfp_count = 0;
    for (size_t i = 0; calls->vfp && i < frame_count; i++)
        vfp_count += !!(calls->frames[i].flags & FRAME_VFP);

    size_t size = sizeof(Snapshot) + frame_count * sizeof(Frame) + vfp_count * sizeof *calls->vfp +
                  region_count * sizeof(Region);
    Snapshot *snapshot = malloc(size);
    if (!snapshot)
        return NULL;
    *snapshot = (Snapshot){m->cpu,
                           m->progress,
                           size,
                           frame_count,
                           region_count,
                           calls->lossy,
                           .vfp = (void *)&snapshot->frames[frame_count]};
    snapshot->regions = (void *)&snapshot->vfp[vfp_count];
    for (size_t i = 0; i < region_count; i++)
        snapshot->regions[i] = m->memory.regions[i];
    for (size_t i = 0, kept = 0; i < frame_count; i++) {
        snapshot->frames[i] = calls->frames[i];
        snapshot->frames[i].resume = NULL;
        if (calls->vfp && calls->frames[i].flags & FRAME_VFP)
            memcpy(snapshot->vfp[kept++], calls->vfp[i], sizeof *calls->vfp);
    }
    return snapshot;
}

bool machine_restore(Machine *m, const Snapshot *snapshot)
{
    CallStack *calls = &m->calls;
    if (!call_stack_reserve(calls, snapshot->frame_count) ||
        !mem_restore_regions(&m->memory, snapshot->regions, snapshot->region_count))
        return false;
    /* Code that was decoded after the preset was used does not stop for it. */
    if (snapshot->progress.preset.pending && !m->progress.preset.pending)
        m->memory.decoded_changed = true;
    m->cpu = snapshot->cpu;
    m->progress = snapshot->progress;
    calls->lossy = snapshot->lossy;
    calls->top = calls->frames + snapshot->frame_count - 1;
    for (size_t i = 0, kept = 0; i < snapshot->frame_count; i++) {
        calls->frames[i] = snapshot->frames[i];
        if (calls->frames[i].flags & FRAME_VFP)
            memcpy(calls->vfp[i], snapshot->vfp[kept++], sizeof *calls->vfp);
    }
    return true;
}

size_t snapshot_size(const Snapshot *snapshot)
{
    return snapshot->size;
}

void snapshot_free(Snapshot *snapshot)
{
    free(snapshot);
}
