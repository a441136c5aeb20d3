// Package nn has the operations of neural networks at inference: linear layers, attention, norms
// and softmax. There are no layer objects. A model is a function of arrays:
//
//	x = nn.LayerNorm(s, nn.Linear(s, h, weight, bias), gain, shift, 1e-12, nn.Residual(x))
//
// The functions work like those of package [array]. They take a scope, accept any view, and return
// a new array without waiting for it. A failure is the scope's error, and matches one of array's.
//
// float16 is computed and summed in float32, and rounded once at the end. Only [Attention] on tensor
// cores also rounds its weights. Results repeat exactly on one device.
package nn
