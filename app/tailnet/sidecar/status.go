package main

import (
	"context"
	"net/netip"
	"reflect"
	"strings"

	"tailscale.com/client/local"
	"tailscale.com/ipn"
)

type peer struct {
	NodeID   string `json:"nodeId"`
	NodeName string `json:"nodeName"`
	User     string `json:"user"`
}

type status struct {
	// State is the name of an ipn.State.
	State   string       `json:"state"`
	AuthURL string       `json:"authUrl,omitempty"`
	IPs     []netip.Addr `json:"ips,omitempty"`
	// DNSName is set only where MagicDNS resolves it.
	DNSName string `json:"dnsName,omitempty"`
	Tailnet string `json:"tailnet,omitempty"`
	Self    *peer  `json:"self,omitempty"`
	// KeyExpiry is in Unix milliseconds. It is absent when the key never expires.
	KeyExpiry int64    `json:"keyExpiry,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	// Error is Tailscale's last complaint since its state changed.
	Error string `json:"error,omitempty"`
}

func identify(ctx context.Context, client *local.Client, address string) (*peer, error) {
	who, err := client.WhoIs(ctx, address)
	if err != nil {
		return nil, err
	}
	name, _, _ := strings.Cut(who.Node.Name, ".")
	user := who.UserProfile.LoginName
	if who.Node.IsTagged() {
		user = strings.Join(who.Node.Tags, ", ")
	}
	return &peer{NodeID: string(who.Node.StableID), NodeName: name, User: user}, nil
}

// reportStatus emits the status now and after each change, until Tailscale stops answering.
func reportStatus(client *local.Client) error {
	ctx := context.Background()
	watcher, err := client.WatchIPNBus(ctx, ipn.NotifyInitialState)
	if err != nil {
		return err
	}
	defer watcher.Close()
	var last status
	for {
		notice, err := watcher.Next()
		if err != nil {
			return err
		}
		current, err := readStatus(ctx, client)
		if err != nil {
			return err
		}
		if notice.ErrMessage != nil {
			current.Error = *notice.ErrMessage
		} else if current.State == last.State || current.State == ipn.Stopped.String() {
			current.Error = last.Error
		}
		if !reflect.DeepEqual(current, last) {
			emit(map[string]status{"status": current})
			last = current
		}
	}
}

func readStatus(ctx context.Context, client *local.Client) (status, error) {
	full, err := client.StatusWithoutPeers(ctx)
	if err != nil {
		return status{}, err
	}
	current := status{State: full.BackendState, AuthURL: full.AuthURL, IPs: full.TailscaleIPs, Warnings: full.Health}
	if full.Self != nil && full.Self.KeyExpiry != nil {
		current.KeyExpiry = full.Self.KeyExpiry.UnixMilli()
	}
	if full.CurrentTailnet != nil {
		current.Tailnet = full.CurrentTailnet.Name
		if full.CurrentTailnet.MagicDNSEnabled && full.Self != nil {
			current.DNSName = strings.TrimSuffix(full.Self.DNSName, ".")
		}
	}
	if len(full.TailscaleIPs) > 0 {
		// This fails only between two network maps, and the second one brings another notice.
		current.Self, _ = identify(ctx, client, full.TailscaleIPs[0].String())
	}
	return current, nil
}
