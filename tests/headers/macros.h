#define EMPTY
#define SEED 0xFFFFFFFF
#define WRAPPED (0u - 1)
#define WIDE (1ull << 63)
#define NEGATIVE (-1)
#define ALIAS NEGATIVE
#define NAME "gg" "uf"
#define RATIO 0.1f
#define STORAGE extern
#define TWICE(x) (2 * (x))
