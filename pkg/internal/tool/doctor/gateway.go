package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/api"
)

// probe sends a request without a body, and returns the answer's status and headers.
func (d *Doctor) probe(ctx context.Context, method, path string, header http.Header) (int, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(d.Admin.URL, "/")+path, nil)
	if err != nil {
		return 0, nil, err
	}
	request.Header = header
	response, err := d.Admin.HTTP.Do(request)
	if err != nil {
		return 0, nil, err
	}
	return response.StatusCode, response.Header, response.Body.Close()
}

// checkRoutes sends each route a bad token. Its function refuses that before it does anything, so the 401 shows that it was reached.
func (d *Doctor) checkRoutes(ctx context.Context, kind string) (ok bool) {
	var strayed []string
	crashed := map[api.Function]bool{}
	for _, route := range api.Routes {
		path := strings.NewReplacer("{type}", kind, "{id}", "none").Replace(route.Path)
		status, header, err := d.probe(ctx, route.Method, path, http.Header{"Authorization": {"Bearer likes-doctor"}})
		switch {
		case err != nil:
			d.fail("routes", err, "The stack stopped answering. Try again.")
			return false
		case status == http.StatusUnauthorized && header.Get("X-Request-Id") != "":
		case status < http.StatusInternalServerError:
			strayed = append(strayed, fmt.Sprintf("%s %s got %d", route.Method, route.Path, status))
		case !crashed[route.Function]:
			crashed[route.Function] = true
			d.fail(string(route.Function)+" function", fmt.Errorf("%s %s got %d", route.Method, route.Path, status), startFix)
		}
	}
	if len(strayed) > 0 {
		d.fail("routes", fmt.Errorf("with a bad token, and not the function's 401, %s", strings.Join(strayed, ", ")),
			"Run likes deploy, if the stack is older than this command. A proxy in front must pass every method and the Authorization header.")
	}
	if ok = len(strayed)+len(crashed) == 0; ok {
		d.pass("routes", "all %d reach their function", len(api.Routes))
	}
	return ok
}

func (d *Doctor) checkCORS(ctx context.Context, kind string, origins []string) {
	for _, origin := range origins {
		if err := d.tryOrigin(ctx, kind, origin); err != nil {
			d.fail("CORS", fmt.Errorf("%s: %w", origin, err),
				"List it in CorsOrigins as a browser spells it, such as https://example.com. A proxy in front must pass OPTIONS and the Origin header.")
		} else {
			d.pass("CORS", "%s is let in", origin)
		}
	}
}

// tryOrigin does what a browser would for a like from a page of that origin.
func (d *Doctor) tryOrigin(ctx context.Context, kind, origin string) error {
	if origin == "*" {
		origin = "https://*"
	}
	origin = strings.ReplaceAll(origin, "*", "example.com")
	if parsed, err := url.Parse(origin); err != nil || origin != parsed.Scheme+"://"+parsed.Host {
		return errors.New("an origin is a scheme and a host, with no path or final slash")
	}
	_, before, err := d.probe(ctx, http.MethodOptions, "/v1/likes/"+kind, http.Header{
		"Origin": {origin}, "Access-Control-Request-Method": {http.MethodPut}, "Access-Control-Request-Headers": {"authorization"},
	})
	if err != nil {
		return err
	}
	_, answer, err := d.probe(ctx, http.MethodGet, "/v1/config", http.Header{"Origin": {origin}})
	switch {
	case err != nil:
		return err
	case !lists(before, "Allow-Origin", origin) || !lists(answer, "Allow-Origin", origin):
		return errors.New("its pages are not let in")
	case !lists(before, "Allow-Methods", http.MethodPut) || !lists(before, "Allow-Headers", "authorization"):
		return errors.New("its pages may not send a PUT with a token")
	case !lists(answer, "Expose-Headers", "retry-after") || !lists(answer, "Expose-Headers", "x-likes-time"):
		return errors.New("its pages may not read Retry-After and X-Likes-Time")
	}
	return nil
}

func lists(header http.Header, name, value string) bool {
	return slices.ContainsFunc(strings.Split(strings.Join(header.Values("Access-Control-"+name), ","), ","), func(listed string) bool {
		listed = strings.TrimSpace(listed)
		return listed == "*" || strings.EqualFold(listed, value)
	})
}
