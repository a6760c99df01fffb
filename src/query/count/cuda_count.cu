#include "backend/cuda/cuda_backend.cuh"
#include "query/count/count_hits.hpp"

namespace rayface {

template Counts count_hits(CudaBackend&, const PreparedScene&, const CountOptions&);

}  // namespace rayface
