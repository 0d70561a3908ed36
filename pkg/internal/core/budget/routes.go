package budget

import "github.com/likes/likes/pkg/internal/price"

// Route says how much of the traffic one of the gateway's routes gets, and what a stranger can make it cost.
type Route struct {
	// Weight is its rate against that of a route which is not listed.
	Weight float64
	// Work is the most that one request uses, beyond what a refused one does.
	Work price.Usage
}

// Dearest is the dollars of the route's costliest request.
func (r Route) Dearest() float64 { return refused.Plus(r.Work).Dollars() }

// refused is a request with a body of 10 MB, the most that the gateway takes. Anyone can send that to any route.
var refused = price.Usage{
	price.GatewayRequest: 20, price.Invocation: 1, price.GigabyteSecond: 0.1, price.Trace: 1, price.LogByte: 1000,
}

// LargestAnswer is the bytes of a full feed of long ids, with their likers.
const LargestAnswer = 200_000

var (
	// A write may lose two transactions before it is stored, and have a webhook to call.
	write = price.Usage{price.WriteUnit: 40, price.ReadUnit: 20, price.QueuedMessage: 3, price.ECPU: 200, price.GigabyteSecond: 0.1}
	// A claim moves a visitor's likes, of which 300 are assumed.
	claim = price.Usage{price.WriteUnit: 700, price.ReadUnit: 100, price.GigabyteSecond: 1}
	// A feed has 100 items, each with its likers with the reader's own like, and with their membership of its circle.
	feed = price.Usage{price.ReadUnit: 350, price.ECPU: 1000, price.GigabyteSecond: 0.25, price.SentByte: LargestAnswer}
	// A page may look through 200 entries for those that its reader sees.
	page = price.Usage{price.ReadUnit: 400, price.ECPU: 500, price.GigabyteSecond: 0.1, price.SentByte: 50_000}
	// An inbox reads each of 100 entries, its author's own like and its likers.
	inbox = price.Usage{price.ReadUnit: 500, price.GigabyteSecond: 0.25, price.SentByte: 150_000}
	job   = price.Usage{price.ReadUnit: 3}
	file  = price.Usage{price.SentByte: 100_000}
	// The button and its settings are asked for with each page view, so their size matters.
	smallFile = price.Usage{price.SentByte: 40_000}
)

// statusRoute is never closed altogether, since it tells the owner why the others are.
const statusRoute = "GET /v1/status"

// Routes has, by the gateway's route key, all that strangers and users may call, and what a backend calls often.
var Routes = map[string]Route{
	"POST /v1/counts":         {20, feed},
	"GET /v1/counts/{type}":   {20, feed},
	"GET /v1/config":          {20, smallFile},
	"GET /v1/like-button.js":  {20, smallFile},
	"PUT /v1/likes/{type}":    {10, write},
	"DELETE /v1/likes/{type}": {3, write},
	"GET /v1/likes/{type}":    {3, page},
	"GET /v1/likers/{type}":   {3, page},
	"GET /v1/top/{type}":      {3, page},
	"GET /v1/received/{type}": {1, page},
	"GET /v1/authors/{type}":  {1, page},
	"GET /v1/history/{type}":  {1, page},
	"GET /v1/inbox":           {3, inbox},
	"PUT /v1/inbox/seen":      {1, write},
	"POST /v1/claims":         {0.5, claim},
	"GET /v1/jobs/{id}":       {1, job},
	"GET /v1/like-picker.js":  {1, file},
	"GET /v1/like-emoji.json": {1, file},
	"GET /console":            {1, file},
	"GET /console.js":         {1, file},
	"GET /console.css":        {1, file},
	"PUT /v1/items/{type}":    {Weight: 3},
	statusRoute:               {Weight: 1},
}

// OtherRoutes is at least how many more the gateway has.
const OtherRoutes = 33

var (
	otherRoute = Route{Weight: 1}
	// Preflights and unknown paths each get this. A browser sends a preflight before its first feed and before each like.
	unrouted = Route{Weight: 10}
)

// Import is the dollars of storing the 1,000 rows that one request of an admin can queue.
var Import = price.Usage{price.WriteUnit: 8000}.Dollars()

// DearestRequest is the dollars of the costliest request that a stranger can make.
func DearestRequest() (dollars float64) {
	for _, route := range Routes {
		dollars = max(dollars, route.Dearest())
	}
	return dollars
}
