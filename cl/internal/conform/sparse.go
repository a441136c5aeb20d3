package conform

func sparseChecks[T float32 | float64]() []entry { return nil }
