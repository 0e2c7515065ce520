#include <stddef.h>
#include <stdio.h>

#ifdef __GNUC__
#define DEPRECATED(func, hint) func __attribute__((deprecated(hint)))
#else
#define DEPRECATED(func, hint) func
#endif

enum kind { KIND_A };
typedef int (*visitor)(const char * name, void * data);
extern const int verbosity;
static const int hidden = 3;
static inline int twice(int x) { return 2 * x; }

enum kind kind(void);
void print(FILE * stream, const char * format, ...);
size_t (*find(const char * const * names, visitor visit))(int);
DEPRECATED(int old(int lambda), "use " "print");
