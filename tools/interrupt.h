/* Ends the command on any signal that would end it, without leaving half an output. */
#ifndef TOOLS_INTERRUPT_H
#define TOOLS_INTERRUPT_H

#include <mprof/reader.h>

/* Also turns a closed pipe and a file size limit from signals into failed writes. */
void watch_for_interrupts(void);
/* While a reader is set, an interrupt cancels it, and the command unwinds. With NULL there must
 * be nothing to tidy up: an interrupt then ends the process at once. */
void cancel_on_interrupt(mprof_reader *reader);
bool interrupted(void);
void end_if_interrupted(void);

/* So that a shell sees what ended us. Safe in a signal handler. */
void end_by_signal(int number);
/* Whether we were started with the signal ignored, as under nohup. */
bool is_ignored(int number);

#endif
