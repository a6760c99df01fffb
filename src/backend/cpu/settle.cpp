// The host's one copy of what kernels/trace/settle.hpp declares.
#include "kernels/trace/ties.hpp"
