package cl

import "slices"

// A Property is one name and value in the property list of a memory object, queue or sampler, as
// the OpenCL headers number them. The driver trusts the value.
type Property struct{ Name, Value uint64 }

// terminated copies properties, and ends them with a zero name.
func terminated(properties []Property) []Property {
	return append(slices.Clip(properties), Property{})
}

func (q query) properties() answer[[]Property] {
	return then(list[Property](q), func(all []Property) []Property {
		return slices.DeleteFunc(all, func(p Property) bool { return p.Name == 0 })
	})
}
