package csupport

// A process has one libstdc++.so.6, the first that is loaded. Drivers such as Intel's bring a newer
// one than the system's, so the core must not load the system's before them.

/*
#cgo CXXFLAGS: -std=c++17 -g1
#cgo darwin CPPFLAGS: -I/opt/homebrew/opt/opencl-headers/include -I/usr/local/opt/opencl-headers/include
#cgo linux LDFLAGS: -ldl
#cgo linux,!clgo_shared_libstdcxx LDFLAGS: -static-libstdc++
#cgo windows LDFLAGS: -static
*/
import "C"
