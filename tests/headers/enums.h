#define BASE 8
enum flags { FLAG_NONE, FLAG_A = 1 << 3, FLAG_B, FLAG_BOTH = FLAG_A | FLAG_B, FLAG_BASE = BASE * 2 };
enum signs { SIGN_LOW = -7 / 2, SIGN_REST = -7 % 2, SIGN_NOT = ~0, SIGN_PICK = 1 < 2 ? 'a' : 010 };
typedef enum { MODE_OFF = 0, MODE_ON } mode;
enum { LOOSE = (unsigned char) 300 };
