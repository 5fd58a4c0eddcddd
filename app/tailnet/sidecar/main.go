// Command sidecar puts Pillion's hub on a tailnet. It decides nothing: it reports what Tailscale says,
// and the supervisor in the folder above acts on that.
//
// It speaks JSON Lines. The first line of stdin is a config, and each later line a request. Each line of stdout
// is a status or the reply to a request. It exits when stdin closes, so it never outlives the hub.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"sync"
	"time"

	"tailscale.com/client/local"
	"tailscale.com/envknob"
)

const requestTimeout = 15 * time.Second

type config struct {
	// Node is the node to run. Without it the sidecar only watches an installed Tailscale.
	Node *nodeConfig `json:"node"`
	// Socket is the installed Tailscale's LocalAPI socket. Empty means the platform's default.
	Socket string `json:"socket"`
}

type request struct {
	ID      int    `json:"id"`
	Action  string `json:"action"`
	Address string `json:"address"`
}

type reply struct {
	ID    int    `json:"id"`
	Peer  *peer  `json:"peer,omitempty"`
	Error string `json:"error,omitempty"`
}

var stdout sync.Mutex

func emit(message any) {
	stdout.Lock()
	defer stdout.Unlock()
	if err := json.NewEncoder(os.Stdout).Encode(message); err != nil {
		log.Fatal(err)
	}
}

func main() {
	log.SetFlags(0)
	envknob.SetNoLogsNoSupport()
	if err := run(json.NewDecoder(os.Stdin)); err != nil && !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

func run(stdin *json.Decoder) error {
	var settings config
	if err := stdin.Decode(&settings); err != nil {
		return err
	}
	client := &local.Client{Socket: settings.Socket, UseSocketOnly: settings.Socket != ""}
	if settings.Node != nil {
		var err error
		if client, err = startNode(*settings.Node); err != nil {
			return err
		}
	}

	ended := make(chan error, 2)
	go func() { ended <- fmt.Errorf("no answer from Tailscale: %v", reportStatus(client)) }()
	go func() { ended <- serveRequests(stdin, client) }()
	return <-ended
}

func serveRequests(stdin *json.Decoder, client *local.Client) error {
	for {
		var next request
		if err := stdin.Decode(&next); err != nil {
			return err
		}
		go func() { emit(answer(client, next)) }()
	}
}

func answer(client *local.Client, asked request) reply {
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	result := reply{ID: asked.ID}
	var err error
	switch asked.Action {
	case "whois":
		result.Peer, err = identify(ctx, client, asked.Address)
	case "login":
		err = client.StartLoginInteractive(ctx)
	case "logout":
		err = client.Logout(ctx)
	default:
		err = fmt.Errorf("unknown action %q", asked.Action)
	}
	if err != nil {
		result.Error = err.Error()
	}
	return result
}
