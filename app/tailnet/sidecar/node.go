package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"

	"tailscale.com/client/local"
	"tailscale.com/tsnet"
	"tailscale.com/types/logger"
)

type nodeConfig struct {
	// Dir holds the node's keys.
	Dir      string `json:"dir"`
	Hostname string `json:"hostname"`
	// ControlURL is empty for Tailscale's own service.
	ControlURL string `json:"controlUrl"`
	// AuthKey is empty to sign in by link. An enrolled node ignores it.
	AuthKey string `json:"authKey"`
	// Port is the only port that answers on the tailnet.
	Port int `json:"port"`
	// Handoff is where the hub takes connections, and Secret proves to it that they come from this process.
	Handoff string `json:"handoff"`
	Secret  string `json:"secret"`
}

// startNode returns without waiting for sign-in. The node ends with the process: it saves its state as that
// changes, and Close can block for long while it signs in.
func startNode(settings nodeConfig) (*local.Client, error) {
	server := &tsnet.Server{
		Dir:        settings.Dir,
		Hostname:   settings.Hostname,
		ControlURL: settings.ControlURL,
		AuthKey:    settings.AuthKey,
		UserLogf:   logger.Discard,
	}
	client, err := server.LocalClient()
	if err != nil {
		return nil, err
	}
	listener, err := server.Listen("tcp", fmt.Sprintf(":%d", settings.Port))
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			remote, err := listener.Accept()
			if err != nil {
				return
			}
			go handOff(remote, client, settings)
		}
	}()
	return client, nil
}

// handOff gives the hub one line that says who is calling, then the caller's bytes.
// A caller that Tailscale cannot name is dropped.
func handOff(remote net.Conn, client *local.Client, settings nodeConfig) {
	defer remote.Close()
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	caller, err := identify(ctx, client, remote.RemoteAddr().String())
	cancel()
	if err != nil {
		return
	}
	hub, err := net.Dial("tcp", settings.Handoff)
	if err != nil {
		return
	}
	defer hub.Close()
	if json.NewEncoder(hub).Encode(map[string]any{"secret": settings.Secret, "peer": caller}) != nil {
		return
	}
	go func() {
		io.Copy(hub, remote)
		hub.(*net.TCPConn).CloseWrite()
	}()
	io.Copy(remote, hub)
}
