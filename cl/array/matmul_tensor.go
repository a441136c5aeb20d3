package array

// multiplyOnTensorCores reports false, having done nothing, if they do not suit the product.
func (c *call) multiplyOnTensorCores(g *gemm) bool { return false }
