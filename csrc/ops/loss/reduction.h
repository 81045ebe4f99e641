// The values of a loss's `reduction`.
#pragma once

typedef enum Reduction { REDUCTION_NONE, REDUCTION_MEAN, REDUCTION_SUM, REDUCTION_BATCH_MEAN } Reduction;
