/* Tells whether two paths lead to one file, through links too, and before it exists. */
#ifndef TOOLS_FILE_IDENTITY_H
#define TOOLS_FILE_IDENTITY_H

/* Equal strings mean one file. "-" stands for the descriptor. NULL for a device or socket, where
 * writing replaces nothing. Release it with g_free(). */
char *file_identity(const char *path, int standard_fd);

#endif
