// Command testnet is a whole tailnet on loopback: Tailscale's test control server, a DERP relay, and nodes
// that carry a browser's traffic. It prints its URL, takes orders under /test/, and exits when stdin closes.
// Run it only in a network namespace with no route out.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"testing"
	"time"

	"tailscale.com/envknob"
	"tailscale.com/net/netns"
	"tailscale.com/tailcfg"
	"tailscale.com/tstest/integration"
	"tailscale.com/tstest/integration/testcontrol"
	"tailscale.com/types/logger"
)

var (
	dir         = flag.String("dir", "", "folder for the nodes' state")
	authKey     = flag.String("auth-key", "", "admit only this auth key, instead of sign-in links")
	machineAuth = flag.Bool("machine-auth", false, "hold new nodes until /test/approve")
)

// outsideTest is the part of testing.TB that the relay uses.
type outsideTest struct{ testing.TB }

func (outsideTest) Helper()                           {}
func (outsideTest) Cleanup(func())                    {}
func (outsideTest) Logf(string, ...any)               {}
func (outsideTest) Fatal(args ...any)                 { log.Fatal(args...) }
func (outsideTest) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }

func main() {
	flag.Parse()
	envknob.SetNoLogsNoSupport()
	netns.SetEnabled(false)
	control := &testcontrol.Server{
		Logf:               logger.Discard,
		DERPMap:            integration.RunDERPAndSTUN(outsideTest{}, logger.Discard, "127.0.0.1"),
		RequireAuth:        *authKey == "",
		RequireAuthKey:     *authKey,
		RequireMachineAuth: *machineAuth,
		MagicDNSDomain:     "tail-test.ts.net",
		DNSConfig:          &tailcfg.DNSConfig{Proxied: true},
		AllOnline:          true,
	}
	control.HTTPTestServer = httptest.NewUnstartedServer(routes(control))
	control.HTTPTestServer.Start()
	fmt.Println(control.BaseURL())
	io.Copy(io.Discard, os.Stdin)
}

func routes(control *testcontrol.Server) http.Handler {
	mux := http.NewServeMux()
	// testcontrol panics on paths that it does not know, so it gets only its own.
	for _, path := range []string{"/key", "/ts2021", "/machine/", "/generate_204"} {
		mux.Handle(path, control)
	}
	mux.HandleFunc("/auth/", func(w http.ResponseWriter, r *http.Request) {
		if !control.CompleteAuth(r.URL.Path) {
			http.NotFound(w, r)
		}
	})
	order := func(name string, obey func(argument func(string) string) any) {
		mux.HandleFunc("POST /test/"+name, func(w http.ResponseWriter, r *http.Request) {
			json.NewEncoder(w).Encode(obey(r.FormValue))
		})
	}
	change := func(name string, edit func(node *tailcfg.Node)) any {
		for _, node := range control.AllNodes() {
			if node.Hostinfo.Hostname() == name {
				edit(node)
				control.UpdateNode(node)
			}
		}
		return nil
	}

	order("proxy", func(argument func(string) string) any { return startProxyNode(control, argument("name")) })
	order("installed", func(argument func(string) string) any { return startInstalledNode(control, argument("name")) })
	order("approve", func(argument func(string) string) any {
		return change(argument("name"), func(node *tailcfg.Node) { node.MachineAuthorized = true })
	})
	order("expire", func(argument func(string) string) any {
		return change(argument("name"), func(node *tailcfg.Node) { node.KeyExpiry = time.Now().Add(-time.Minute) })
	})
	order("extend", func(argument func(string) string) any {
		return change(argument("name"), func(node *tailcfg.Node) { node.KeyExpiry = time.Now().AddDate(0, 6, 0) })
	})
	order("move", func(argument func(string) string) any {
		return change(argument("name"), func(node *tailcfg.Node) {
			node.Addresses = []netip.Prefix{netip.MustParsePrefix(argument("ip") + "/32")}
			node.AllowedIPs = node.Addresses
			// testcontrol's own maps tell a node the address that follows from its id.
			control.AddRawMapResponse(node.Key, &tailcfg.MapResponse{Node: node})
		})
	})
	return mux
}
