package web

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const maxAddressLength = 4096

// parseAddress reads an address as people and models write it. The result has no fragment.
func parseAddress(typed string) (*url.URL, error) {
	typed = strings.Trim(strings.TrimSpace(typed), "<>")
	switch {
	case typed == "":
		return nil, errors.New("The address is empty. Give one such as https://example.com/page.")
	case len(typed) > maxAddressLength:
		return nil, fmt.Errorf("The address is longer than %d characters. Use a shorter one.", maxAddressLength)
	}
	hasScheme := strings.Contains(strings.SplitN(typed, "?", 2)[0], "://")
	whole := typed
	if !hasScheme {
		whole = "https://" + typed
	}
	address, err := url.Parse(whole)
	switch {
	case err == nil && address.Scheme != "http" && address.Scheme != "https":
		return nil, fmt.Errorf("%s is not a web address. Only http and https can be fetched; for a file, use read.", typed)
	case err != nil || address.Hostname() == "" || strings.HasSuffix(address.Host, ":"):
		return nil, fmt.Errorf("%s is not a web address. Give one such as https://example.com/page.", typed)
	case address.User != nil:
		return nil, errors.New("The address holds a user name or a password, which Drover does not send. Leave out the part before the @.")
	}
	if !hasScheme && namesPrivateHost(address.Hostname()) {
		address.Scheme = "http"
	}
	address.Fragment, address.RawFragment = "", ""
	return address, nil
}

// endpointOf is the host and port that an address connects to. An approval of a private host is for that port alone.
func endpointOf(address *url.URL) string {
	usual := "443"
	if address.Scheme == "http" {
		usual = "80"
	}
	return net.JoinHostPort(strings.ToLower(address.Hostname()), cmp.Or(address.Port(), usual))
}

var localEndings = []string{".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa"}

// namesPrivateHost goes by the name alone, because even a DNS question would carry an unapproved address out.
func namesPrivateHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return isPrivate(ip)
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	ending := host[strings.LastIndexByte(host, '.')+1:]
	isOddNumber := ending != "" && '0' <= ending[0] && ending[0] <= '9' // such as 127.1, which a proxy may take for an IP
	return ending == host || isOddNumber || slices.ContainsFunc(localEndings, func(local string) bool { return strings.HasSuffix(host, local) })
}

var (
	// reserved holds the ranges of IANA's special-purpose registries that netip takes for global.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2001::/32"), netip.MustParsePrefix("2002::/16"),
		netip.MustParsePrefix("fec0::/10"),
	}
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func isPrivate(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(reserved, func(r netip.Prefix) bool { return r.Contains(ip) })
}

// reachesHere also knows this machine's public addresses, where its own servers answer too.
func reachesHere(ip netip.Addr) bool {
	if isPrivate(ip) {
		return true
	}
	own, _ := net.InterfaceAddrs() // without them, the ranges still hold
	return slices.ContainsFunc(own, func(address net.Addr) bool {
		network, isIP := address.(*net.IPNet)
		return isIP && network.Contains(ip.AsSlice())
	})
}
