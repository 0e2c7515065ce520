#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <wchar.h>

#if defined(__GNUC__)
#define OLD(why) __attribute__((deprecated(why)))
#define API __attribute__((visibility("default"))) extern
#elif defined(_MSC_VER)
#define OLD(why)
#define API __declspec(dllimport) extern
#else
#define OLD(why)
#define API
#endif
#define DEPRECATED(what, hint) what

struct options {
    DEPRECATED(int count, "use size");
    int size; // a comment goes on after a backslash \
    int commented_out;
    enum { NEAR, FAR } nameless;
    OLD("unused") char flag;
    wchar_t letter;
    static_assert(sizeof(int) == 4, "int");
    struct nested { int_least16_t a; } nested;
    enum speed { SLOW, FAST } speed;
};
struct packet { uint16_t length; double rest[]; };
enum limits { LOWEST = INT32_MIN, FORMER OLD("use HIGHEST") = 7, HIGHEST = INT32_MAX };
enum words { None, lambda };
static_assert(sizeof(struct packet) == 8, "packet");
#define LARGEST (UINT64_MAX - UINT64_C(1))
#define INFINITE 1e999
#define EPSILON 1.5e-3
#define HALF .5
#define BYTE UINT8_MAX

typedef int handler(struct options);
API handler handle;
API __attribute__((nonnull(1), warn_unused_result)) int measure(const wchar_t * __restrict text);
