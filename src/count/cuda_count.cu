#include "count/count_hits.hpp"
#include "cuda/cuda_shooter.cuh"

namespace rayface {

template Counts count_hits(CudaShooter&, const PreparedScene&, const CountOptions&);

}  // namespace rayface
