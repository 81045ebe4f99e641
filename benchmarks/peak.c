// Multiply-adds that wait for nothing, which limits.py times.
#include "base/vector.h"

enum { CHAINS = VECTOR_REGISTERS * 3 / 4 };

// Gives how many it made.
int64_t multiply_add(int64_t rounds)
{
    volatile float opaque = 0.5F;
    VecF32 factor = vec_splat(opaque);
    VecF32 chains[CHAINS];
    UNROLLED
    for (int i = 0; i < CHAINS; i++) {
        chains[i] = vec_splat(opaque);
    }
    for (int64_t round = 0; round < rounds; round++) {
        UNROLLED
        for (int i = 0; i < CHAINS; i++) {
            chains[i] = vec_fma(chains[i], factor, factor);
        }
    }
    UNROLLED
    for (int i = 0; i < CHAINS; i++) {
        opaque += chains[i][0] + chains[i][LANES - 1];
    }
    return rounds * CHAINS * LANES;
}
