/* A library with more initial-exec TLS than glibc reserves beside an audit library, or with PROGRAM its user. */
#ifdef PROGRAM
int count_calls(void);
int main(void) { return count_calls() != 1; }
#else
static __thread __attribute__((tls_model("initial-exec"))) volatile char counters[100000];
int count_calls(void) { return ++counters[sizeof counters - 1]; }
#endif
