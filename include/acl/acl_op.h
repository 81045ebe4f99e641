// Programs include this out of habit. Its own API, the single operators of aclop, is not simulated.
#pragma once

#include "acl/acl_rt.h"
