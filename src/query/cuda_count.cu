#include "cuda/cuda_shooter.cuh"
#include "query/count_hits.hpp"

namespace rayface {

template Counts count_hits(CudaShooter&, const PreparedScene&, const CountOptions&);

}  // namespace rayface
