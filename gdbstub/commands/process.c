/* Packets that start the program, end it, or let it go. */
#include "gdbstub/commands/commands.h"

bool answer_extended(Stub *stub, Packet *packet G_GNUC_UNUSED, GString *reply G_GNUC_UNUSED)
{
    stub->extended = true;
    return true;
}

/* No shell sees the words after `run`, so a redirection arrives among them. */
static bool take_words(Stub *stub, char **words, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    const char *input_path = NULL;
    for (; *words; words++) {
        if (**words == '>' || g_str_has_prefix(*words, "2>") || strcmp(*words, "|") == 0) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "'run' cannot redirect output with %s; use armlet run for that", *words);
            return false;
        }
        if (strcmp(*words, "<") == 0 && words[1])
            input_path = *++words;
        else if (**words == '<')
            input_path = *words + 1;
        else
            g_strv_builder_add(arguments, *words);
    }
    g_strfreev(stub->arguments);
    g_free(stub->input_path);
    stub->arguments = g_strv_builder_end(arguments);
    stub->input_path = g_strdup(input_path);
    return true;
}

bool answer_run(Stub *stub, Packet *packet, GString *reply)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    do {
        g_autofree char *word = packet_hex_string(packet);
        if (!word)
            return false;
        g_strv_builder_add(builder, word);
    } while (packet_take(packet, ";"));
    if (!packet_done(packet))
        return false;

    /* The first word names a program, but there is only the one. */
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GError) error = NULL;
    if (take_words(stub, words + 1, &error) && server_start_run(stub, false, &error))
        return answer_stop_reason(stub, packet, reply);
    stub->config.complain(stub->config.context, error);
    return false;
}

bool answer_kill(Stub *stub, Packet *packet G_GNUC_UNUSED, GString *reply G_GNUC_UNUSED)
{
    server_end_run(stub);
    return true;
}

bool answer_detach(Stub *stub, Packet *packet G_GNUC_UNUSED, GString *reply G_GNUC_UNUSED)
{
    debuggee_remove_all_points(stub->debuggee);
    stub->detached = true;
    return true;
}

bool answer_threads(Stub *stub, Packet *packet G_GNUC_UNUSED, GString *reply)
{
    g_string_assign(reply, stub->debuggee && !stub->detached ? "m1" : "l");
    return true;
}
