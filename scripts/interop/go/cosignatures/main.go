// Checks a witness's cosignatures with the transparency-dev formats package, and prints the time of each.
//
// Usage: cosignatures WITNESS_KEY NOTE_FILE...
package main

import (
	"fmt"
	"os"

	formats "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"
)

func check(what string, err error) {
	if err != nil {
		fmt.Fprintf(os.Stderr, "refused %s: %v\n", what, err)
		os.Exit(1)
	}
}

func main() {
	verifier, err := formats.NewVerifier(os.Args[1])
	check("the key", err)
	for _, path := range os.Args[2:] {
		signed, err := os.ReadFile(path)
		check("a file", err)
		opened, err := note.Open(signed, note.VerifierList(verifier))
		check("a cosignature", err)
		at, err := formats.CoSigV1Timestamp(opened.Sigs[0])
		check("a time", err)
		fmt.Println(at.UTC().Format("2006-01-02T15:04:05.000Z"))
	}
}
