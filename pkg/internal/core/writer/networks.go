package writer

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
	"sync/atomic"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// Networks makes the digests that stand for clients' networks. The stack makes the key itself, on first use.
type Networks struct {
	Store *store.Store

	key atomic.Pointer[string]
}

// Digest is empty while the key cannot be read, which is no reason to refuse a like.
func (n *Networks) Digest(ctx context.Context, network netip.Prefix) string {
	if n.key.Load() == nil {
		key, err := n.Store.Secret(ctx, "networks", rand.Text())
		if err != nil {
			telemetry.Log(ctx).Warn("a like's network is not kept", "error", err)
			return ""
		}
		n.key.Store(&key)
	}
	mac := hmac.New(sha256.New, []byte(*n.key.Load()))
	mac.Write([]byte(network.String()))
	// Hex, so that no digest begins with a dash and reads as a flag.
	return hex.EncodeToString(mac.Sum(nil)[:model.NetworkBytes])
}
