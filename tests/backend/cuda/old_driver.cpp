// Stands in for the driver of CUDA 11.4.

// NOLINTNEXTLINE(readability-identifier-naming): the name is NVIDIA's.
extern "C" int cuDriverGetVersion(int* version) {
  *version = 11'040;
  return 0;
}
