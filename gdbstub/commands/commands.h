/* The packets that the stub answers. table.c lists them all. */
#ifndef GDBSTUB_COMMANDS_COMMANDS_H
#define GDBSTUB_COMMANDS_COMMANDS_H

#include "gdbstub/server.h"

/* False if the packet is one that gets no reply. */
bool commands_answer(Stub *stub, Packet *packet, GString *reply);

/* Gets what follows the packet's name. False means an error, and a reply left empty means "OK". */
typedef bool Command(Stub *stub, Packet *packet, GString *reply);

/* running.c */
Command answer_stop_reason, answer_continue, answer_continue_with_signal, answer_step,
    answer_step_with_signal, answer_resume, answer_step_back, answer_continue_back;

/* process.c */
Command answer_extended, answer_run, answer_kill, answer_detach, answer_threads;

/* state.c */
Command answer_read_registers, answer_write_registers, answer_read_register, answer_write_register,
    answer_read_memory, answer_write_memory, answer_write_binary;

/* points.c */
Command answer_insert_point, answer_remove_point, answer_watches;

/* queries.c */
Command answer_supported, answer_no_acknowledgements, answer_monitor, answer_description,
    answer_auxv;

/* files.c */
Command answer_program_name, answer_open, answer_read_file, answer_file_status;

/* Answers a qXfer read, whose OFFSET,LENGTH comes next, from these bytes. */
bool reply_portion(Packet *packet, GString *reply, const void *bytes, size_t size);

#endif
