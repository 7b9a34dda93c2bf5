#include "cli/grading/pool.h"

#include "cli/grading/files.h"
#include "cli/interrupt.h"
#include "cli/scratch.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 200 }; /* the longest that a signal just before poll goes unnoticed */

typedef struct Worker {
    pid_t process; /* 0 if there is none */
    Scratch *scratch;
    unsigned job;
} Worker;

typedef struct Pool {
    const PoolWork *work;
    Worker *workers;
    struct pollfd *sockets; /* -1 for a worker that has no process */
    unsigned started, finished;
} Pool;

static bool receive(int socket, void *buffer, size_t size)
{
    for (ssize_t count; size; size -= (size_t)count, buffer = (char *)buffer + count)
        if ((count = TEMP_FAILURE_RETRY(read(socket, buffer, size))) <= 0)
            return false;
    return true;
}

G_GNUC_NORETURN static void leave(int number)
{
    scratch_clean_up();
    _exit(128 + number);
}

/* The terminal's signals are left to the parent, which then ends each worker with SIGTERM. */
G_GNUC_NORETURN static void serve(const PoolWork *work, int socket)
{
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = leave}, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);

    for (unsigned job; receive(socket, &job, sizeof job);) {
        g_autoptr(GVariant) result = g_variant_ref_sink(work->run(work->context, job));
        size_t size = g_variant_get_size(result);
        if (!write_fully(socket, (Span){(char *)&size, sizeof size}) ||
            !write_fully(socket, (Span){g_variant_get_data(result), size}))
            break;
    }
    leave(0);
}

static bool start_worker(Pool *pool, unsigned index, GError **error)
{
    Worker *worker = &pool->workers[index];
    int ends[2];
    if (!(worker->scratch = scratch_create(error)))
        return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return file_failure(error, "start", "a worker; try fewer --jobs");
    pool->sockets[index] = (struct pollfd){ends[0], POLLIN, 0};

    pid_t process = fork();
    if (process == 0) {
        for (unsigned i = 0; i < pool->work->worker_count; i++)
            if (pool->sockets[i].fd >= 0)
                close(pool->sockets[i].fd);
        scratch_nest_in(worker->scratch);
        serve(pool->work, ends[1]);
    }
    if (process < 0)
        file_failure(error, "start", "a worker; try fewer --jobs");
    else
        child_adopt(worker->process = process);
    close(ends[1]);
    return process > 0;
}

static void end_worker(Pool *pool, unsigned index)
{
    Worker *worker = &pool->workers[index];
    if (pool->sockets[index].fd >= 0)
        close(pool->sockets[index].fd);
    pool->sockets[index].fd = -1;
    if (worker->process)
        child_stop(worker->process);
    scratch_remove(worker->scratch);
    *worker = (Worker){0};
}

/* If the worker is dead already, that shows when its answer is due. */
static bool give_next_job(Pool *pool, unsigned index, GError **error)
{
    Worker *worker = &pool->workers[index];
    if (pool->started == pool->work->job_count) {
        end_worker(pool, index);
        return true;
    }
    if (!worker->process && !start_worker(pool, index, error))
        return false;
    worker->job = pool->started++;
    write_fully(pool->sockets[index].fd, (Span){(char *)&worker->job, sizeof worker->job});
    return true;
}

static GVariant *receive_result(int socket, const GVariantType *type)
{
    size_t size;
    if (!receive(socket, &size, sizeof size))
        return NULL;
    g_autofree void *data = g_malloc(size);
    if (!receive(socket, data, size))
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(g_steal_pointer(&data), size);
    return g_variant_ref_sink(g_variant_new_from_bytes(type, bytes, false));
}

static bool collect(Pool *pool, unsigned index, GError **error)
{
    const PoolWork *work = pool->work;
    Worker *worker = &pool->workers[index];
    unsigned job = worker->job;
    g_autoptr(GVariant) result = receive_result(pool->sockets[index].fd, work->result_type);
    const char *death = NULL;
    if (!result) {
        int status = child_wait(worker->process);
        death = WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it was stopped";
        worker->process = 0;
        end_worker(pool, index);
        if (interrupt_signal())
            return true;
    }
    pool->finished++;
    return work->finish(work->context, job, result, death, error) &&
           give_next_job(pool, index, error);
}

bool pool_run(const PoolWork *work, GError **error)
{
    unsigned count = work->worker_count;
    g_autofree Worker *workers = g_new0(Worker, count);
    g_autofree struct pollfd *sockets = g_new0(struct pollfd, count);
    Pool pool = {work, workers, sockets, 0, 0};
    for (unsigned i = 0; i < count; i++)
        sockets[i].fd = -1;

    bool fine = true;
    for (unsigned i = 0; fine && i < count; i++)
        fine = give_next_job(&pool, i, error);
    while (fine && pool.finished < work->job_count && !interrupt_signal())
        if (poll(sockets, count, POLL_MS) > 0)
            for (unsigned i = 0; fine && i < count; i++)
                fine = !sockets[i].revents || collect(&pool, i, error);
    for (unsigned i = 0; i < count; i++)
        end_worker(&pool, i);
    return fine;
}
