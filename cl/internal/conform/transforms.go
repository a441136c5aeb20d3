package conform

func transformChecks[T float32 | float64]() []entry { return nil }
