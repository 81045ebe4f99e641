// Descriptors and plans, as the trace shows them.
#pragma once

#include "check/trace.h"
#include "nnop/plan.h"

// For HandleType.describe.
void describe_tensor(Text *json, const void *descriptor);
void describe_scalar(Text *json, const void *scalar);
void describe_ints(Text *json, const void *sequence);
void describe_floats(Text *json, const void *sequence);
void describe_bools(Text *json, const void *sequence);
void describe_members(Text *json, const void *sequence);

void trace_steps(const Call *call, const Plan *plan);
