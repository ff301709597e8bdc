/* Logs that several tests need and no runtime would write. */
#ifndef TESTS_SUPPORT_CRAFTED_LOGS_H
#define TESTS_SUPPORT_CRAFTED_LOGS_H

#include "tests/support/log_writer.h"

/* Quotes, line ends, escape codes, formulas, markup and invalid UTF-8. Ends with NULL. */
extern const char *const hostile_names[];

/* Each hostile name as a thread, an assembly, a class and a method, with calls, allocations,
 * samples, exceptions, locks and three heap shots of a growing list. */
void craft_hostile_names(log_writer *w);
/* The same program with plain names, and every other event that the version has. */
void craft_everything(log_writer *w);
/* "Demo:Deep ()" calls itself to that depth, allocates 32 bytes, and returns. */
void craft_deep_stack(log_writer *w, unsigned depth);
/* "Demo:Ping ()" and "Demo:Pong ()" call each other to that depth, and then each calls
 * "Demo:Leaf ()". */
void craft_deep_cycle(log_writer *w, unsigned depth);
/* That many different methods, each of which calls the next. */
void craft_chain(log_writer *w, unsigned depth);
/* Line coverage as Mono 4.8 logs it: of Main, an iterator and a constructor that has no source. */
void craft_coverage(log_writer *w);
/* Threads, all alive at once, that each spend 1 µs in "Demo:Work ()". */
void craft_threads(log_writer *w, unsigned count);
/* "Demo:Main ()" calls that many different methods for 1 µs each. */
void craft_methods(log_writer *w, unsigned count);
/* "Demo:Main ()" calls into that many assemblies. "LibN" has N methods, which take 100 - N µs each,
 * so the last costs most though its methods are the shortest. "System.Core" takes 10 ms. */
void craft_assemblies(log_writer *w, unsigned count);
/* Up to a million calls of 1 µs, each on a path of its own, of a thousand methods. */
void craft_paths(log_writer *w, unsigned count);
/* Three heap shots, between which that many types gain an object, each made by its own method. */
void craft_types(log_writer *w, unsigned count);
/* The same with one type, of which the last shot has that many objects. */
void craft_objects(log_writer *w, unsigned count);
/* As craft_types(), with names of 8,200 bytes. */
void craft_long_names(log_writer *w, unsigned count);
/* "Demo:Main ()" calls "Demo:Slow ()" once, for that long. */
void craft_long_call(log_writer *w, unsigned seconds);
/* A few hundred seeded events that contradict one another, with some damage. */
void craft_nonsense(log_writer *w, unsigned seed);

#endif
