/* Writes a real log again in another data version. */
#ifndef TESTS_MODEL_REENCODE_H
#define TESTS_MODEL_REENCODE_H

#include <glib.h>

/* Methods and classes get new addresses, and are all defined first, so that mprof-report, which
 * loses late and reused names, can check the result too. */
GBytes *reencode(GBytes *log, unsigned version);

#endif
