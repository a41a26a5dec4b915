// Checks Probative's keys, checkpoints and proofs with the Go project's note and tlog packages.
//
// Usage: proofs KEYS PINNED BUNDLE_FOLDER
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func check(what string, err error) {
	if err != nil {
		fmt.Fprintf(os.Stderr, "refused %s: %v\n", what, err)
		os.Exit(1)
	}
}

func read(path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	check("a file", err)
	return data
}

func lines(data []byte) []string {
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
}

func openCheckpoint(signed []byte, keys note.Verifiers) (int, tlog.Tree) {
	opened, err := note.Open(signed, keys)
	check("a checkpoint", err)
	fields := lines([]byte(opened.Text))
	shard, err := strconv.Atoi(strings.TrimPrefix(fields[0], opened.Sigs[0].Name+"/"))
	check("an origin", err)
	size, err := strconv.ParseInt(fields[1], 10, 64)
	check("a size", err)
	root, err := tlog.ParseHash(fields[2])
	check("a root", err)
	return shard, tlog.Tree{N: size, Hash: root}
}

// Go writes a map's keys in order, which for a leaf's ASCII keys and whole numbers is RFC 8785.
func canonical(leaf map[string]any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	check("a leaf", encoder.Encode(leaf))
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func checkInclusion(bundle string, trees map[int]tlog.Tree) int {
	events, proofs := lines(read(bundle, "events.ndjson")), lines(read(bundle, "proofs/inclusion.ndjson"))
	for i, line := range events {
		var event struct {
			Shard    int
			Position int64
			Leaf     map[string]any
		}
		var proof tlog.RecordProof
		check("an event line", json.Unmarshal([]byte(line), &event))
		check("a proof line", json.Unmarshal([]byte(proofs[i]), &proof))
		tree, leaf := trees[event.Shard], tlog.RecordHash(canonical(event.Leaf))
		check("an inclusion proof", tlog.CheckRecord(proof, tree.N, tree.Hash, event.Position, leaf))
	}
	return len(events)
}

// Counts only the proofs from a tree that was not empty and has grown since.
func checkConsistency(bundle string, pinned, trees map[int]tlog.Tree) (count int) {
	var proofs []struct {
		Shard int
		Proof tlog.TreeProof
	}
	check("the consistency file", json.Unmarshal(read(bundle, "proofs/consistency.json"), &proofs))
	for _, entry := range proofs {
		old, now := pinned[entry.Shard], trees[entry.Shard]
		if old.N == 0 {
			continue
		}
		check("a consistency proof", tlog.CheckTree(entry.Proof, now.N, now.Hash, old.N, old.Hash))
		if old.N < now.N {
			count++
		}
	}
	return count
}

func main() {
	keyFile, pinnedFile, bundle := os.Args[1], os.Args[2], os.Args[3]
	var verifiers []note.Verifier
	for _, line := range lines(read(keyFile)) {
		verifier, err := note.NewVerifier(line)
		check("a verifier key", err)
		verifiers = append(verifiers, verifier)
	}
	keys := note.VerifierList(verifiers...)

	const noteLines = 5
	pinned, trees := map[int]tlog.Tree{}, map[int]tlog.Tree{}
	for rest := lines(read(pinnedFile)); len(rest) > 0; rest = rest[noteLines:] {
		shard, tree := openCheckpoint([]byte(strings.Join(rest[:noteLines], "\n")+"\n"), keys)
		pinned[shard] = tree
		shard, tree = openCheckpoint(read(bundle, "checkpoints", strconv.Itoa(shard)+".txt"), keys)
		trees[shard] = tree
	}

	check("the output", json.NewEncoder(os.Stdout).Encode(map[string]int{
		"keys":        len(verifiers),
		"checkpoints": len(pinned) + len(trees),
		"inclusion":   checkInclusion(bundle, trees),
		"consistency": checkConsistency(bundle, pinned, trees),
	}))
}
