#include <stdint.h>

union number { int64_t whole; double real; };
struct tagged {
    char tag;
    union { int32_t small; char text[9]; };
};
