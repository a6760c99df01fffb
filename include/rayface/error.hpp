#pragma once

#include <stdexcept>

namespace rayface {

/// The base of every error that rayface throws. `what()` is one line, fit to show to a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file, a mesh or an option is invalid. For a file, the message reads `path:line: cause`.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A result could not be written. An earlier file of the same name is left as it was.
class OutputError : public Error {
 public:
  using Error::Error;
};

/// A job needs more of the host's memory than this process may take. It has not been started.
class MemoryError : public Error {
 public:
  using Error::Error;
};

/// CUDA cannot be used, or one of its calls failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The GPU has too little free memory. The library stays usable.
class DeviceMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// A kernel launch would break a limit of the device, or failed on it.
class LaunchError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace rayface
