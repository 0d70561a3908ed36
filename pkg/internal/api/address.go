package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/netip"
	"strings"
)

// proxySecretHeader proves that a request came through the trusted proxy.
const proxySecretHeader = "X-Likes-Proxy-Secret"

func (a *API) address(r *http.Request) string {
	switch address := a.clientAddress(r); {
	case !address.IsValid():
		return "unknown"
	case address.Is6():
		return netip.PrefixFrom(address, 64).Masked().String()
	default:
		return address.String()
	}
}

// network is the client's /24 or IPv6 /48. It is not valid if their address is not known.
func (a *API) network(r *http.Request) netip.Prefix {
	address, bits := a.clientAddress(r), 24
	if address.Is6() {
		bits = 48
	}
	return netip.PrefixFrom(address, bits).Masked()
}

func (a *API) clientAddress(r *http.Request) netip.Addr {
	if a.viaProxy(r) {
		// A proxy appends the peer that it saw; what comes before is the client's own claim.
		hops := strings.Join(r.Header.Values(a.Config.ProxyHeader), ",")
		if forwarded, valid := parseAddress(hops[strings.LastIndexByte(hops, ',')+1:]); valid {
			return forwarded
		}
	}
	address, _ := parseAddress(r.RemoteAddr)
	return address
}

func (a *API) viaProxy(r *http.Request) bool {
	secret := r.Header.Get(proxySecretHeader)
	if a.Config.ProxyHeader == "" || secret == "" {
		return false
	}
	sum := sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare([]byte(hex.EncodeToString(sum[:])), []byte(strings.ToLower(a.Config.ProxySecretSHA256))) == 1
}

// parseAddress takes an address with or without a port. CloudFront writes an IPv6 address's
// port with no brackets; if that still parses as an address, its /64 is the same.
func parseAddress(text string) (netip.Addr, bool) {
	text = strings.TrimSpace(text)
	address, err := netip.ParseAddr(text)
	if cut := strings.LastIndexByte(text, ':'); err != nil && cut > 0 {
		address, err = netip.ParseAddr(strings.Trim(text[:cut], "[]"))
	}
	return address.Unmap(), err == nil
}
