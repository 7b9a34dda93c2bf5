#include "cli/toolchain/build.h"

#include "cli/toolchain/assemble.h"
#include "cli/toolchain/compile.h"
#include "cli/toolchain/float_convention.h"
#include "cli/toolchain/link.h"
#include "cli/toolchain/object.h"
#include "cli/toolchain/script.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef enum FileKind {
    FILE_OTHER,
    FILE_ASSEMBLY,
    FILE_C,
    FILE_CPP,
    FILE_OBJECT,
    FILE_LIBRARY,
    FILE_SCRIPT
} FileKind;

typedef struct KeptBuild {
    Build build; /* first, so that build_free can find the rest */
    Scratch *scratch;
} KeptBuild;

static FileKind kind_of(const char *file)
{
    static const struct {
        const char *extension;
        FileKind kind;
    } kinds[] = {
        {".s", FILE_ASSEMBLY}, {".asm", FILE_ASSEMBLY}, {".c", FILE_C},      {".cpp", FILE_CPP},
        {".cc", FILE_CPP},     {".cxx", FILE_CPP},      {".o", FILE_OBJECT}, {".a", FILE_LIBRARY},
        {".ld", FILE_SCRIPT},  {".lds", FILE_SCRIPT},
    };
    const char *extension = strrchr(file, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(kinds); i++)
        if (g_ascii_strcasecmp(extension, kinds[i].extension) == 0)
            return kinds[i].kind;
    return FILE_OTHER;
}

bool build_accepts(const char *file)
{
    return kind_of(file) != FILE_OTHER;
}

static bool find_runtime(Job *job)
{
    /* Where `make` puts it, and where `make install` does. */
    static const char *const places[] = {"lib/armlet", "../lib/armlet"};
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !job->runtime; i++) {
        g_autofree char *script = g_build_filename(folder, places[i], "armlet.ld", NULL);
        if (g_file_test(script, G_FILE_TEST_EXISTS))
            job->runtime = g_canonicalize_filename(places[i], folder);
    }
    return job->runtime ||
           job_report(job, SEVERITY_BROKEN, (FileLine){0},
                      "install gcc-arm-none-eabi and libnewlib-arm-none-eabi, and then make and "
                      "install armlet again",
                      "building needs armlet's guest runtime, which is not in %s/%s", folder,
                      places[1]);
}

static bool begin(Job *job)
{
    job->sources = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    job->copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    job->messages = g_string_new(NULL);
    const char *directory = job->request->directory ? job->request->directory : ".";
    job->directory = realpath(directory, NULL);
    if (!job->directory)
        return job_report(job, SEVERITY_BROKEN, (FileLine){0}, NULL,
                          "cannot work in the folder %s: %s", directory, g_strerror(errno));
    if (!job->request->files || !job->request->files[0])
        return job_report(job, SEVERITY_ERROR, (FileLine){0}, NULL, "there is no file to build");
    if (!find_runtime(job))
        return false;
    g_autoptr(GError) error = NULL;
    job->scratch = scratch_create(&error);
    return job->scratch ||
           job_report(job, SEVERITY_BROKEN, (FileLine){0}, NULL, "%s", error->message);
}

static bool copy_object(Job *job, const char *name, const char *path)
{
    g_autoptr(GString) bytes = input_read_bytes(job, name);
    return bytes && job_write(job, path, bytes->str, bytes->len);
}

static bool compile_or_reuse(Job *job, const char *name, FileKind kind, const char *path)
{
    const Precompiled *earlier = job->request->precompiled;
    GBytes *object = earlier && earlier->soft_float == job->soft_float
                         ? g_hash_table_lookup(earlier->objects, name)
                         : NULL;
    return object ? job_write(job, path, g_bytes_get_data(object, NULL), g_bytes_get_size(object))
                  : compile(job, name, kind == FILE_C ? "c" : "c++", path);
}

static Object *make_object(Job *job, const char *name, FileKind kind)
{
    g_autofree char *path = script_name_object(job, name);
    if (kind == FILE_ASSEMBLY)
        return assemble(job, name, path) ? object_open(job, name, path, MADE_BY_ASSEMBLER) : NULL;
    if (kind == FILE_OBJECT)
        return copy_object(job, name, path) ? object_open(job, name, path, MADE_ELSEWHERE) : NULL;
    return compile_or_reuse(job, name, kind, path) ? object_open(job, name, path, MADE_BY_COMPILER)
                                                   : NULL;
}

static void make_objects(Job *job, GPtrArray *objects, bool compiled)
{
    for (unsigned i = 0; i < objects->len && job->outcome != BUILD_BROKEN; i++) {
        const char *name = job->request->files[i];
        FileKind kind = kind_of(name);
        if (compiled ? kind == FILE_C || kind == FILE_CPP
                     : kind == FILE_ASSEMBLY || kind == FILE_OBJECT)
            objects->pdata[i] = make_object(job, name, kind);
    }
}

static void free_object(void *object)
{
    if (object)
        object_free(object);
}

static bool make_all_objects(Job *job, GPtrArray *objects)
{
    g_ptr_array_set_size(objects, (int)g_strv_length((char **)job->request->files));
    make_objects(job, objects, false);
    if (float_convention_settle(job, (Object **)objects->pdata, objects->len))
        make_objects(job, objects, true);
    while (g_ptr_array_remove(objects, NULL))
        continue;
    return job->outcome == BUILD_DONE;
}

static bool make_program(Job *job, const char *program)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(free_object);
    g_autoptr(GPtrArray) libraries = g_ptr_array_new();
    LinkInputs inputs = {objects, libraries, NULL};
    for (char *const *file = job->request->files; *file; file++) {
        if (kind_of(*file) == FILE_OTHER)
            return job_report(job, SEVERITY_ERROR, (FileLine){0}, NULL,
                              "%s is not a source or object file (.s, .S, .asm, .c, .cpp or .o)",
                              *file);
        if (kind_of(*file) == FILE_LIBRARY)
            g_ptr_array_add(libraries, *file);
        if (kind_of(*file) == FILE_SCRIPT)
            inputs.script = *file;
    }
    return make_all_objects(job, objects) && link_program(job, &inputs, program);
}

/* An old file is replaced whole or not at all. A device, such as /dev/null, is written to. */
static bool deliver(Job *job, const char *program, const char *output)
{
    struct stat old;
    bool special = lstat(output, &old) == 0 && !S_ISREG(old.st_mode);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(program, FALSE, &error);
    if (file && special) {
        FILE *stream = fopen(output, "wbe");
        size_t size = g_mapped_file_get_length(file);
        bool written = stream && fwrite(g_mapped_file_get_contents(file), 1, size, stream) == size;
        if (stream && fclose(stream) == 0 && written)
            return true;
    } else if (file) {
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before);
        bool written = g_file_set_contents_full(output, g_mapped_file_get_contents(file),
                                                g_mapped_file_get_length(file),
                                                G_FILE_SET_CONTENTS_CONSISTENT, 0777, &error);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        if (written)
            return true;
    }
    /* GLib's message names its temporary file, and ends with the cause. */
    const char *cause = error ? strrchr(error->message, ':') : NULL;
    return job_report(job, SEVERITY_BROKEN, (FileLine){0}, "name another place with -o",
                      "cannot write %s: %s", job->request->output,
                      cause ? cause + 2 : g_strerror(errno));
}

static Build *finish(Job *job, KeptBuild *kept)
{
    scratch_remove(job->scratch);
    free(job->directory);
    g_free(job->runtime);
    g_hash_table_unref(job->copies);
    g_ptr_array_unref(job->sources);
    kept->build.outcome = job->outcome;
    kept->build.messages = g_string_free(job->messages, FALSE);
    return &kept->build;
}

Build *build_program(const BuildRequest *request)
{
    Job job = {.request = request};
    KeptBuild *kept = g_new0(KeptBuild, 1);
    if (begin(&job)) {
        g_autofree char *program = job_temporary(&job, ".elf");
        g_autofree char *output = request->output ? job_path(&job, request->output) : NULL;
        if (make_program(&job, program) && (!output || deliver(&job, program, output)))
            kept->build.program = g_strdup(output ? output : program);
        if (kept->build.program && !request->output)
            kept->scratch = g_steal_pointer(&job.scratch);
    }
    return finish(&job, kept);
}

Build *build_precompile(const BuildRequest *request, Precompiled *precompiled)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(free_object);
    Job job = {.request = request};
    if (begin(&job))
        make_all_objects(&job, objects);
    *precompiled = (Precompiled){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        job.soft_float, false};
    for (unsigned i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        precompiled->has_main |= object_find(object, "main") != NULL;
        bool compiled = kind_of(object->name) == FILE_C || kind_of(object->name) == FILE_CPP;
        GString *bytes = compiled ? input_read_bytes(&job, object->path) : NULL;
        if (bytes)
            g_hash_table_insert(precompiled->objects, g_strdup(object->name),
                                g_string_free_to_bytes(bytes));
    }
    return finish(&job, g_new0(KeptBuild, 1));
}

void build_free(Build *build)
{
    if (!build)
        return;
    scratch_remove(((KeptBuild *)build)->scratch);
    g_free(build->program);
    g_free(build->messages);
    g_free(build);
}
