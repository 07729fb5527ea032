/* A library that says when it is loaded. */
#include <stdio.h>

__attribute__((constructor)) static void announce(void) { fputs("the caller's code ran\n", stderr); }
