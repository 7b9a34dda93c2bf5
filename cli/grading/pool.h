/* Shares jobs among worker processes. A worker that dies costs only the job that it held. */
#ifndef CLI_GRADING_POOL_H
#define CLI_GRADING_POOL_H

#include <glib.h>
#include <stdbool.h>

typedef struct PoolWork {
    unsigned job_count, worker_count;
    /* In a worker. Its temporary folders are removed for it, however it ends. */
    GVariant *(*run)(void *context, unsigned job);
    const GVariantType *result_type;
    /* In this process, as each job ends. With no result, `death` says what became of the worker.
     * Returning false stops the pool. */
    bool (*finish)(void *context, unsigned job, GVariant *result, const char *death,
                   GError **error);
    void *context;
} PoolWork;

/* Returns when all is done, or on an error, or when interrupt_signal() says so. No worker is left.
 */
bool pool_run(const PoolWork *work, GError **error);

#endif
