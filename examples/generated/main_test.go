package main

func Example() {
	main()
	// Output: [{Position:{X:6 Y:20} Velocity:{X:3 Y:0}}]
}
