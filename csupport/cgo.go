package csupport

/*
#cgo CXXFLAGS: -std=c++17 -g1
#cgo darwin CPPFLAGS: -I/opt/homebrew/opt/opencl-headers/include -I/usr/local/opt/opencl-headers/include
#cgo linux LDFLAGS: -ldl
#cgo windows LDFLAGS: -static
*/
import "C"
