/* The files by which a test learns a job's processes, `process.PID`, and when the damage was done, `moment.0`. */
#ifndef TRACES_H
#define TRACES_H

#include <stdio.h>

static void leave_file(const char *name, long number) {
    char path[64];
    snprintf(path, sizeof path, "%s.%ld", name, number);
    fclose(fopen(path, "w"));
}

#endif
