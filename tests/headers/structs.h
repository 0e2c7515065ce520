#include <stdbool.h>
#include <stdint.h>

struct handle;
typedef struct handle * handle_t;
typedef struct handle * handle_t;
struct inner { char tag; double weight; };
typedef struct { uint16_t bits; } half;
struct outer {
    bool first, second;
    struct inner inner;
    struct { int x, y; } point;
    struct outer * next;
    handle_t handle;
};
