// Settings that a program makes through the API for the whole process.
#pragma once

void options_reset(void);
