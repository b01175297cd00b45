// Package tests checks the real drover binary from outside, against a scripted Ollama, and holds the rules about what
// may import what. The journeys in the real window need the build tag "window".
package tests
