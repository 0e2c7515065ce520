// Stands before GCC's header of this name. Some versions, 12.2 among them, tell the optimiser that
// _tile_loadconfig reads only 8 of its 64 bytes (GCC bug 114098). The stores to the rest are dropped,
// and ggml then crashes on every CPU that has AMX.
#include_next <amxtileintrin.h>

#define _tile_loadconfig(config)                                       \
    __extension__({                                                    \
        const void *whole_config = (config);                           \
        __asm__ volatile("" : : "r"(whole_config) : "memory");         \
        (_tile_loadconfig)(whole_config);                              \
    })
