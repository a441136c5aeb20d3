package array

func (c *call) multiplyPortably(g *gemm) { c.check(refuse(ErrShape, "no strategy takes %d×%d×%d", g.m, g.n, g.k)) }
