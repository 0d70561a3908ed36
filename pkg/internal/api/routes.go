package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/api/access"
)

// Function is a Lambda function behind the gateway.
type Function string

// Only Like may write to the live queue or the tables.
const (
	Like  Function = "like"
	Query Function = "query"
)

// Route is one method and path. The template and docs/openapi.yaml are tested against the list.
type Route struct {
	Method, Path string
	Function     Function
	// Action is what the caller must be allowed.
	Action access.Action
	// takes has the query parameters that the route reads, with spaces between them. Any other gets 400.
	// One that may be repeated ends in "...".
	takes  string
	traits trait
	handle func(*API, *request) (any, error)
}

type trait int

const (
	plain trait = 0
	// visitors lets a visitor act as a user, on a type that takes visitors.
	visitors trait = 1 << iota
	// acting marks a route on which user= names whom the request is made as. On any other it names whom the request is about.
	acting
	// withBody marks a route that reads a JSON body. Any other refuses one.
	withBody
	// static marks a script or a page. Caches and links add parameters of their own to those, so it takes any.
	static
)

// Routes lists every route.
var Routes = []Route{
	{http.MethodPut, "/v1/likes/{type}", Like, access.Like, "item reaction at author user", acting | visitors, (*API).like},
	{http.MethodDelete, "/v1/likes/{type}", Like, access.Like, "item reaction at user", acting | visitors, (*API).unlike},
	{http.MethodPut, "/v1/items/{type}", Like, access.Govern, "item author parent created circle hidden locked reason act", plain, (*API).describeItem},
	{http.MethodGet, "/v1/items/{type}", Query, access.Govern, "item", plain, (*API).item},
	{http.MethodPut, "/v1/circles", Like, access.Manage, "circle user", plain, (*API).addMember},
	{http.MethodDelete, "/v1/circles", Like, access.Manage, "circle user", plain, (*API).removeMember},
	{http.MethodGet, "/v1/circles", Query, access.Manage, "user limit cursor", plain, (*API).circles},
	{http.MethodPost, "/v1/claims", Like, access.Claim, "user", acting | withBody, (*API).claim},

	{http.MethodGet, "/v1/counts/{type}", Query, access.Open, "item... user", acting, (*API).counts},
	{http.MethodPost, "/v1/counts", Query, access.Open, "user", acting | withBody, (*API).feed},
	{http.MethodGet, "/v1/likes/{type}", Query, access.SeeLikes, "of limit cursor user", acting | visitors, (*API).likes},
	{http.MethodGet, "/v1/likers/{type}", Query, access.SeeLikers, "item reaction among... limit cursor user", acting, (*API).likers},
	{http.MethodGet, "/v1/received/{type}", Query, access.SeeReceived, "of limit cursor user", acting, (*API).received},
	{http.MethodGet, "/v1/top/{type}", Query, access.SeeRankings, "window sort parent limit cursor user", acting, (*API).top},
	{http.MethodGet, "/v1/authors/{type}", Query, access.SeeAuthors, "limit cursor user", acting, (*API).authors},
	{http.MethodGet, "/v1/history/{type}", Query, access.SeeHistory, "item author days user", acting, (*API).history},
	{http.MethodGet, "/v1/inbox", Query, access.UseInbox, "limit cursor user", acting, (*API).inbox},
	{http.MethodPut, "/v1/inbox/seen", Like, access.UseInbox, "until user", acting, (*API).markSeen},
	{http.MethodGet, "/v1/config", Query, access.Open, "", plain, (*API).config},
	{http.MethodGet, "/v1/like-button.js", Query, access.Open, "", static, (*API).file},
	{http.MethodGet, "/v1/like-picker.js", Query, access.Open, "", static, (*API).file},
	{http.MethodGet, "/v1/like-emoji.json", Query, access.Open, "", static, (*API).file},
	{http.MethodGet, "/console", Query, access.Open, "", static, (*API).file},
	{http.MethodGet, "/console.js", Query, access.Open, "", static, (*API).file},
	{http.MethodGet, "/console.css", Query, access.Open, "", static, (*API).file},

	{http.MethodDelete, "/v1/items/{type}", Like, access.Administer, "item reason", plain, (*API).deleteItem},
	{http.MethodPut, "/v1/blocks", Like, access.Moderate, "user reason until replace act", plain, (*API).block},
	{http.MethodDelete, "/v1/blocks", Like, access.Moderate, "user reason act", plain, (*API).unblock},
	{http.MethodDelete, "/v1/users", Like, access.Administer, "user reason", plain, (*API).erase},
	{http.MethodGet, "/v1/blocks", Query, access.Moderate, "of limit cursor", plain, (*API).blocks},
	{http.MethodGet, "/v1/jobs/{id}", Query, access.SeeJob, "", plain, (*API).job},
	{http.MethodPut, "/v1/author-blocks", Like, access.Manage, "author user reason act", plain, (*API).blockForAuthor},
	{http.MethodDelete, "/v1/author-blocks", Like, access.Manage, "author user reason act", plain, (*API).unblockForAuthor},
	{http.MethodGet, "/v1/author-blocks", Query, access.Manage, "author user limit cursor", plain, (*API).authorBlocks},
	{http.MethodPost, "/v1/removals", Like, access.Moderate, "", withBody, (*API).remove},
	{http.MethodDelete, "/v1/removals", Like, access.Moderate, "job reason act", plain, (*API).restore},
	{http.MethodGet, "/v1/removals", Query, access.Moderate, "job", plain, (*API).removal},
	{http.MethodGet, "/v1/audit", Query, access.Moderate, "user item by act limit cursor", plain, (*API).auditTrail},
	{http.MethodPost, "/v1/undo", Like, access.Moderate, "act reason rest", plain, (*API).undo},
	{http.MethodGet, "/v1/investigate/{type}", Query, access.Moderate, "item since until", plain, (*API).investigate},
	{http.MethodGet, "/v1/suspects", Query, access.Moderate, "", plain, (*API).suspects},

	{http.MethodPost, "/v1/merges", Like, access.Administer, "", withBody, (*API).merge},
	{http.MethodPost, "/v1/import", Like, access.Administer, "", withBody, (*API).importRows},
	{http.MethodGet, "/v1/export", Query, access.Administer, "user type item format cursor", plain, (*API).export},
	{http.MethodGet, "/v1/status", Query, access.SeeBudget, "", plain, (*API).status},
	{http.MethodGet, "/v1/checks", Query, access.Administer, "", plain, (*API).checks},
	{http.MethodGet, "/v1/inspect/{type}", Query, access.Administer, "item", plain, (*API).inspect},
	{http.MethodPost, "/v1/verify", Query, access.Administer, "", withBody, (*API).verify},
	{http.MethodGet, "/v1/dead-letters", Like, access.Administer, "limit", plain, (*API).deadLetters},
	{http.MethodPost, "/v1/redrive", Like, access.Administer, "limit", plain, (*API).redrive},
}

// Parameters lists the query parameters that the route reads.
func (route Route) Parameters() []string {
	return strings.Fields(strings.ReplaceAll(route.takes, "...", ""))
}

// Repeats reports whether the route reads more than one value of a parameter.
func (route Route) Repeats(name string) bool {
	return slices.Contains(strings.Fields(route.takes), name+"...")
}
