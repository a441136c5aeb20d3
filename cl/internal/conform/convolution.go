package conform

func convolutionChecks[T float32 | float64]() []entry { return nil }
