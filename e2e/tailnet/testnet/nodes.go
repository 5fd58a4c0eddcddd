package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"path/filepath"

	"github.com/tailscale/wireguard-go/tun"
	"tailscale.com/ipn"
	"tailscale.com/net/socks5"
	"tailscale.com/net/tsaddr"
	"tailscale.com/tsnet"
	"tailscale.com/tstest/integration/testcontrol"
	"tailscale.com/types/logger"
	"tailscale.com/util/must"
)

// join signs a node in, and returns once it is running.
func join(control *testcontrol.Server, name string, device tun.Device) *tsnet.Server {
	server := &tsnet.Server{
		Dir:        filepath.Join(*dir, name),
		Hostname:   name,
		ControlURL: control.BaseURL(),
		AuthKey:    *authKey,
		UserLogf:   logger.Discard,
		Tun:        device,
	}
	watcher := must.Get(must.Get(server.LocalClient()).WatchIPNBus(context.Background(), ipn.NotifyInitialState))
	defer watcher.Close()
	for {
		notice := must.Get(watcher.Next())
		if notice.BrowseToURL != nil {
			control.CompleteAuth(*notice.BrowseToURL)
		}
		if notice.State != nil && *notice.State == ipn.Running {
			return server
		}
	}
}

// startProxyNode returns the address of a SOCKS5 proxy whose connections come from a new node.
func startProxyNode(control *testcontrol.Server, name string) string {
	server := join(control, name, nil)
	proxy := &socks5.Server{
		Logf: logger.Discard,
		Dialer: func(ctx context.Context, network, address string) (net.Conn, error) {
			// Tailscale would pass any other destination to the ordinary network.
			if to, err := netip.ParseAddrPort(address); err != nil || !tsaddr.IsTailscaleIP(to.Addr()) {
				return nil, fmt.Errorf("%s is not on the tailnet", address)
			}
			return server.Dial(ctx, network, address)
		},
	}
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	go proxy.Serve(listener)
	return listener.Addr().String()
}

// startInstalledNode stands for an installed Tailscale: a node on the kernel device tailscale0, with its LocalAPI
// on a Unix socket. Unlike tailscaled it leaves the machine's DNS and firewall alone, and the caller gives the
// device its address.
func startInstalledNode(control *testcontrol.Server, name string) map[string]string {
	server := join(control, name, must.Get(tun.CreateTUN("tailscale0", 1280)))
	socket := filepath.Join(*dir, name+".sock")
	go http.Serve(must.Get(net.Listen("unix", socket)), &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", r.In.Host },
		Transport:     &http.Transport{DialContext: must.Get(server.LocalClient()).Dial},
		FlushInterval: -1,
	})
	ip, _ := server.TailscaleIPs()
	return map[string]string{"socket": socket, "ip": ip.String()}
}
