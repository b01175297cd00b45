// Command openapi prints the API's description, from which the front end's types are generated.
package main

import (
	"log"
	"os"

	"drover/app/api"
)

func main() {
	description, err := api.OpenAPI()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := os.Stdout.Write(description); err != nil {
		log.Fatal(err)
	}
}
