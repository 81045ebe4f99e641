// Softmax along one axis, of any floating dtype. The 16-bit floats are computed in float.
#pragma once

#include "nnop/plan.h"

typedef enum SoftmaxKind { SOFTMAX_PLAIN, SOFTMAX_LOG } SoftmaxKind;

const Tensor *plan_softmax(Plan *plan, SoftmaxKind kind, const Tensor *input, int axis);
