// Another spelling of opdev/op_errno.h.
#pragma once

#include "../../opdev/op_errno.h"
