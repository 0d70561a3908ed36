package dev

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/tool/planted"
)

// ringItem is the item that /dev/ring makes look wrong.
const ringItem = "too-good-to-be-true"

// console sends the browser on to the console, signed in as an admin.
func console(w http.ResponseWriter, r *http.Request, s *service.Service, signer auth.Signer) {
	signed, err := signer.Sign(grantOf(s, "you", auth.Admin))
	if err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, "/console#token="+signed, http.StatusSeeOther)
}

func (s *Server) plantRing(w http.ResponseWriter, r *http.Request) {
	s.gate.RLock()
	defer s.gate.RUnlock()
	if ref, err := s.storeRing(r.Context()); err != nil {
		fail(w, http.StatusServiceUnavailable, "the ring was not planted: "+err.Error())
	} else {
		answer(w, http.StatusOK, "application/json", ref)
	}
}

// storeRing imports a story of the first public type, and has reconcile find it.
func (s *Server) storeRing(ctx context.Context) (client.Ref, error) {
	if s.functions == nil {
		return client.Ref{}, errStopped
	}
	running := s.functions.service
	types := running.Config.ByType()
	public := slices.IndexFunc(running.Config.Types, func(name string) bool { return !types[name].Private })
	if public < 0 {
		return client.Ref{}, errors.New("every type is private")
	}
	kind := types[running.Config.Types[public]]
	ref := client.Ref{Type: kind.Name, Item: ringItem}
	admin := adminOf(running, s.Signer, s.functions.handler)
	imported, err := admin.Import(ctx, planted.Story(ref, kind.Reactions[0], running.Clock.Now()))
	if err == nil && len(imported.Refused) > 0 {
		err = errors.New(imported.Refused[0].Detail)
	}
	if err == nil {
		err = s.drain(ctx, running.Lanes, nil)
	}
	if err == nil {
		_, err = running.Reconciler.RunToEnd(ctx, false)
	}
	return ref, err
}
