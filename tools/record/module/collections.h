/* Forces major collections, and so heap shots, on a program that seldom has one. */
#ifndef TOOLS_RECORD_MODULE_COLLECTIONS_H
#define TOOLS_RECORD_MODULE_COLLECTIONS_H

/* Once the program runs. */
void start_forcing_collections(void);
/* For Mono's finalizer thread to call after each round. */
void collect_if_due(void *profiler);

#endif
