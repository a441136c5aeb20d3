// The part of loader.cpp that is not in clgo.hpp.
#pragma once

#include <string>

namespace clgo {

// Why a driver's library cannot be loaded, or nothing if it can.
std::string try_driver(const char* library);

}  // namespace clgo
