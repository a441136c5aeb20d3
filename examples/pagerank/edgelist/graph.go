package edgelist

import "strings"

// A Graph is named nodes and the edges between them. Edge i runs from node Sources[i] to node
// Targets[i]. Nodes are numbered in the order in which they first appear.
type Graph struct {
	Names            []string
	Sources, Targets []int32
	Weights          []float64

	numbers map[string]int32
}

// Add adds an edge, and those of its nodes that are new.
func (g *Graph) Add(source, target string, weight float64) {
	g.Sources = append(g.Sources, g.number(source))
	g.Targets = append(g.Targets, g.number(target))
	g.Weights = append(g.Weights, weight)
}

// AddReverses gives each edge a twin that runs the other way, except an edge from a node to itself.
func (g *Graph) AddReverses() {
	for i, source := range g.Sources {
		if target := g.Targets[i]; target != source {
			g.Sources = append(g.Sources, target)
			g.Targets = append(g.Targets, source)
			g.Weights = append(g.Weights, g.Weights[i])
		}
	}
}

func (g *Graph) number(name string) int32 {
	if number, known := g.numbers[name]; known {
		return number
	}
	if g.numbers == nil {
		g.numbers = make(map[string]int32)
	}
	name = strings.Clone(name) // or it would keep its whole line in memory
	number := int32(len(g.Names))
	g.numbers[name] = number
	g.Names = append(g.Names, name)
	return number
}

func (g *Graph) has(name string) bool {
	_, known := g.numbers[name]
	return known
}
