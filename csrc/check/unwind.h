// Captures the native stack of the running thread.
#pragma once

#include "check/site.h"

// The stack from the frame that `return_address` lies in, whose stack pointer is `frame`.
const Site *unwind_call(void *return_address, void *frame);
// From a signal handler: the stack of the instruction that faulted.
const Site *unwind_fault(uintptr_t instruction);
