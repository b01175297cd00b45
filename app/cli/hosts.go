package cli

import (
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
)

func hostsCommand() *cobra.Command {
	const short = "List the model servers, and ask each for its models"
	return listing("hosts", short, withJSON(&cobra.Command{Use: "list", Short: short, Args: cobra.NoArgs, RunE: withClient(listHosts)}))
}

// askedHost is a host with its answer.
type askedHost struct {
	Name     string   `json:"name"`
	Provider string   `json:"provider"`
	Address  string   `json:"address"`
	Remote   bool     `json:"remote"`
	Slots    int      `json:"slots"`
	Models   []string `json:"models"`
	Problem  string   `json:"problem,omitempty"`
}

func listHosts(cmd *cobra.Command, drover *client.Client, _ []string) error {
	query := "?" + modelsQuery().Encode()
	list, err := client.Get[api.HostList](cmd.Context(), drover, "/api/hosts"+query)
	if err != nil {
		return err
	}
	asked := make([]askedHost, len(list.Hosts))
	var asking sync.WaitGroup
	for i, host := range list.Hosts {
		asked[i] = askedHost{Name: host.Name, Provider: host.Provider, Address: host.Address, Remote: host.Remote, Slots: host.Slots, Models: []string{}}
		asking.Go(func() {
			models, err := client.Get[[]api.HostModel](cmd.Context(), drover, "/api/hosts/"+url.PathEscape(host.Name)+"/models"+query)
			if err != nil {
				asked[i].Problem = err.Error()
			}
			for _, model := range models {
				asked[i].Models = append(asked[i].Models, model.Name)
			}
		})
	}
	asking.Wait()
	return printList(cmd, asked, []string{"NAME", "PROVIDER", "ADDRESS", "SLOTS", "MODELS"}, func(host askedHost) []string {
		if host.Remote {
			host.Address += " (remote)"
		}
		return []string{host.Name, host.Provider, host.Address, strconv.Itoa(host.Slots), strings.Join(host.Models, ", ") + host.Problem}
	})
}
