package main

func Example() {
	main()
	// Output: [2.5 5 7.5]
}
