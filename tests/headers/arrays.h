#include <stdint.h>

#define ROOM 64
struct pair { char key; int64_t value; };
struct table {
    int32_t words[ROOM / sizeof(int32_t)];
    char pairs[2 * sizeof(struct pair)];
    float grid[2][3];
    const char * names[4];
    int (*row)[3];
};
